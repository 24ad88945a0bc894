"""The annotator's pages, and the admin's questionnaire editor."""
