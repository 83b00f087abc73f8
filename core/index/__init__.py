"""The file index: names in Everything's query language, and the text of documents."""
