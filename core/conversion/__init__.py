"""From one kind of file to another. Each function takes content, or a Document, and gives bytes."""
