"""The ISO schemas, as the outside judge of what we write."""

from functools import cache

from lxml import etree


class _XmlNamespace(etree.Resolver):
    def __init__(self, folder):
        self.folder = folder

    def resolve(self, url, _, context):
        if url.endswith("xml.xsd"):
            return self.resolve_filename(str(self.folder / "xml.xsd"), context)
        return None


@cache
def iso_schema(shared, namespace):
    folder = shared / "mpeg7" / "xsd"
    parser = etree.XMLParser(no_network=True)
    parser.resolvers.add(_XmlNamespace(folder))
    return etree.XMLSchema(
        etree.parse(folder / {2001: "mpeg7-v1.xsd", 2004: "mpeg7-v2.xsd"}[namespace], parser)
    )


def assert_iso_valid(shared, document, namespace=2001):
    iso_schema(shared, namespace).assertValid(etree.fromstring(document))
