"""SPARQL queries to start from. The manual and the web app show them."""

EXAMPLES = {
    "RedCar before Cheetah, left of": """\
SELECT DISTINCT ?shot ?path ?start WHERE {
  ?car m7:matches keyword:RedCar ;
       relation:before ?cheetah ;
       relation:left-of ?cheetah .
  ?cheetah m7:matches keyword:Cheetah ;
           m7:shot ?shot .
  ?shot m7:start ?start ;
        ma:isFragmentOf/m7:path ?path .
} ORDER BY ?path ?start""",
    "Fast red objects, with a link that plays their shot": """\
SELECT ?id ?link WHERE {
  ?object m7:word word:color-red, word:speed-fast ;
          m7:id ?id ;
          m7:shot/ma:locator ?link .
} ORDER BY ?link LIMIT 100""",
    "How many moving objects have each colour": """\
SELECT ?color (COUNT(*) AS ?objects) WHERE {
  ?word skos:inScheme descriptor:color ;
        skos:prefLabel ?color .
  ?object m7:word ?word, word:kind-moving .
} GROUP BY ?color ORDER BY DESC(?objects) ?color""",
    "Videos, with their number of shots and of moving objects": """\
SELECT ?path ?seconds (COUNT(*) AS ?shots) (SUM(?count) AS ?moving) WHERE {
  ?video m7:path ?path ;
         ma:duration ?seconds .
  ?shot ma:isFragmentOf ?video ;
        m7:moving ?count .
} GROUP BY ?path ?seconds ORDER BY DESC(?moving) ?path""",
    "Everything that holds between red cars and cheetahs": """\
SELECT ?relation (COUNT(*) AS ?pairs) WHERE {
  ?car m7:matches keyword:RedCar ;
       ?property ?cheetah .
  ?cheetah m7:matches keyword:Cheetah .
  ?property rdfs:label ?relation .
} GROUP BY ?relation ORDER BY DESC(?pairs) ?relation""",
    "Where each speed word holds": """\
SELECT ?word ?minimum ?maximum ?unit WHERE {
  descriptor:speed m7:unit ?unit .
  ?concept skos:inScheme descriptor:speed ;
           skos:prefLabel ?word .
  OPTIONAL { ?concept m7:minimum ?minimum }
  OPTIONAL { ?concept m7:maximum ?maximum }
} ORDER BY ?minimum""",
    "Who has taught which keyword": """\
SELECT ?keyword ?user ?machine (COUNT(*) AS ?judgements) (MAX(?time) AS ?latest) WHERE {
  ?judgement oa:hasBody/skos:prefLabel ?keyword ;
             prov:wasAttributedTo [ m7:user ?user ; m7:machine ?machine ] ;
             prov:generatedAtTime ?time .
} GROUP BY ?keyword ?user ?machine ORDER BY ?keyword ?user""",
    "Contested objects, and what each user said": """\
SELECT ?keyword ?object ?user ?verdict WHERE {
  ?keyword m7:contested ?object .
  ?judgement oa:hasTarget ?object ;
             oa:hasBody ?keyword ;
             m7:verdict ?verdict ;
             prov:wasAttributedTo/m7:user ?user .
} ORDER BY ?keyword ?object ?user""",
    "The words that confirmed cheetahs share, for a better definition": """\
SELECT ?word (COUNT(*) AS ?objects) WHERE {
  keyword:Cheetah m7:confirmed ?object .
  ?object m7:word ?word .
} GROUP BY ?word ORDER BY DESC(?objects) ?word""",
    "Red cars that nobody has judged": """\
SELECT ?id ?link WHERE {
  ?object m7:matches keyword:RedCar ;
          m7:id ?id ;
          m7:shot/ma:locator ?link .
  FILTER NOT EXISTS { ?judgement oa:hasTarget ?object ; oa:hasBody keyword:RedCar }
} ORDER BY ?id LIMIT 15""",
}
