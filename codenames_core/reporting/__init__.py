"""Results as people read them: prose, figures, exports and the report."""
