"""The words that describe objects: what they measure, where they hold, and their RDF form."""
