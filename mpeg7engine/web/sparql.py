"""The query operation of the SPARQL 1.1 Protocol."""

from typing import Annotated
from urllib.parse import parse_qsl

from fastapi import APIRouter, HTTPException, Query, Request, Response

from mpeg7engine import Library
from mpeg7engine.errors import UsageError
from mpeg7engine.knowledge.answers import GRAPH_FORMATS, SOLUTION_FORMATS
from mpeg7engine.knowledge.examples import EXAMPLES
from mpeg7engine.knowledge.terms import PREFIXES
from mpeg7engine.web.answers import Opened, User, answer
from mpeg7engine.web.parameters import binary, sends
from mpeg7engine.web.queues import in_turn

router = APIRouter(tags=["SPARQL"])

FORM, DIRECT, UPDATE = (
    "application/x-www-form-urlencoded",
    "application/sparql-query",
    "application/sparql-update",
)
OFFERED = tuple(dict.fromkeys([*SOLUTION_FORMATS.values(), *GRAPH_FORMATS.values()]))
SPELLINGS = {"application/json": "json", "application/xml": "xml", "text/xml": "xml"}  # as clients also ask
MOST_FIELDS = 100  # in a form
READ_ONLY = "This endpoint only answers queries. Judgements are made with /api/keywords/KEYWORD/feedback."


@router.get("/sparql", **sends(*OFFERED))
async def sparql(
    request: Request, library: Opened, user: User, query: Annotated[str | None, Query()] = None
) -> Response:
    """Run a query. The Accept header chooses the format."""
    return await _run(request, library, user, request.query_params.multi_items())


@router.post("/sparql", **sends(*OFFERED), openapi_extra={"requestBody": binary(FORM, DIRECT)})
async def sparql_by_post(request: Request, library: Opened, user: User) -> Response:
    """The same, with the query in a form or as the body."""
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if kind == UPDATE:
        raise UsageError(READ_ONLY)
    if kind not in (FORM, DIRECT):
        raise HTTPException(415, f"Send the query as {DIRECT} or {FORM}.")
    try:
        text = (await request.body()).decode()
        fields = [("query", text)]
        if kind == FORM:
            fields = parse_qsl(text, errors="strict", max_num_fields=MOST_FIELDS)
    except ValueError as error:
        raise UsageError(f"The body must be UTF-8, and a form has at most {MOST_FIELDS} fields.") from error
    return await _run(request, library, user, [*request.query_params.multi_items(), *fields])


@router.get("/api/sparql/examples", response_model=dict[str, dict[str, str]])
async def sparql_examples() -> Response:
    """`examples` by title, and the `prefixes` that every query may use."""
    return answer({"examples": EXAMPLES, "prefixes": PREFIXES})


async def _run(request: Request, library: Library, user: str, fields: list[tuple[str, str]]) -> Response:
    given = {name for name, value in fields if value}
    if "update" in given:
        raise UsageError(READ_ONLY)
    if given & {"default-graph-uri", "named-graph-uri"}:
        raise UsageError(
            "The default graph holds everything: leave out default-graph-uri and named-graph-uri."
        )
    queries = [value for name, value in fields if name == "query"]
    if len(queries) != 1:
        raise UsageError("Give exactly one parameter `query`.")
    wanted = accepted(request.headers.get("accept") or "*/*")
    if not wanted:
        raise HTTPException(406, f"Results can be written as {', '.join(OFFERED)}.")
    # A format that does not suit this kind of query gives way to the default, which the answer names.
    found = await in_turn(
        request, "sparql", lambda: library.sparql_serialised(queries[0], [*wanted, "*/*"], user=user)
    )
    return Response(found.body, headers={"Vary": "Accept"}, media_type=found.media_type)


def accepted(header: str) -> list[str]:
    """What an Accept header asks for and we can write, the most wanted first."""
    weights: dict[str, float] = {}
    for part in header.lower().split(","):
        name, *options = (each.strip() for each in part.split(";"))
        try:
            weight = next((float(each[2:]) for each in options if each.startswith("q=")), 1.0)
        except ValueError:
            continue
        if weight > 0 and name in (*OFFERED, *SPELLINGS, "*/*", "text/*", "application/*"):
            weights.setdefault(SPELLINGS.get(name, name), weight)
    return sorted(weights, key=lambda each: (-weights[each], each.count("*")))
