"""What an annotator's screen shows. These modules use no database."""
