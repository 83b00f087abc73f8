"""Reading, judging and reporting, with no model, UI or network."""
