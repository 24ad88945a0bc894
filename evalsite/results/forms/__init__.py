"""The forms for importing, planning and pooling."""
