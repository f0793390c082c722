"""Hits, and the forms in which they leave: spreadsheet, contact sheet, clips and notebook."""
