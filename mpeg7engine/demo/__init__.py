"""A short rendered film with a known answer, for a first run that needs no download."""
