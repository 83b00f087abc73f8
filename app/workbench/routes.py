"""What the workbench's script asks of the server."""

from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel, Field, FiniteFloat

from app.api.common import Caller, TheDesk
from app.desk import Desk
from app.jobs.compare import name_of
from app.jobs.reviews import current_review, local_copy, summary_of
from app.web import render
from app.workbench import views
from core.reports.firm import firm_of, load_firm, save_firm
from core.reports.wording import ACTIONS
from core.review.model import Decision, Evidence, Review
from core.workbench.conclusion import conclude
from core.workbench.decisions import Reach, Reviewer, find
from core.workbench.excerpts import Excerpt
from services.store import Store, User
from services.store.job import Job
from utils import limits
from utils.errors import Forbidden, NotFound, SpecdeskError

router = APIRouter(prefix="/workbench", include_in_schema=False)


class Said(BaseModel):
    """One thing that the reviewer did."""

    kind: Literal["finding", "added", "model", "precedence", "action"]
    value: str = Field("", max_length=500)
    comment: str = ""
    finding: str = ""
    reach: Reach = "finding"
    tag: str | None = None
    item: str = ""
    file: str = ""
    page: Annotated[int, Field(ge=1, le=limits.PAGES)] | None = None
    box: Annotated[list[FiniteFloat], Field(min_length=4, max_length=4)] | None = None


_as_first_opened = lru_cache(maxsize=8)(current_review)
"""Reading a large review back takes longer than applying its decisions."""


@lru_cache(maxsize=8)
def _review_after(
    store: Store, owner_id: str, job_id: str, thread_id: str, _decisions: int
) -> Review:
    return conclude(
        _as_first_opened(store, owner_id, job_id), store.decisions.of(owner_id, thread_id)
    )


def _open(desk: Desk, user: User, job_id: str) -> tuple[Job, Review]:
    """The job is looked up each time: it may have been deleted."""
    job = desk.store.jobs.get(user.id, job_id, with_result=False)
    count = desk.store.decisions.count(user.id, job.thread_id)
    return job, _review_after(desk.store, user.id, job_id, job.thread_id, count)


def _state(desk: Desk, user: User, review: Review) -> Response:
    try:
        name = name_of(desk.store, user.id, desk.settings.home)
    except SpecdeskError:  # a faulty firm.toml; deciding will say what is wrong with it
        name = "nobody"
    return JSONResponse(views.state(review, name, user.admin))


@router.get("/firm")
def get_firm(_: Caller, desk: TheDesk) -> Response:
    firm = load_firm(desk.settings.home)
    return HTMLResponse(render("firm.html", firm=asdict(firm), actions=ACTIONS, login=desk.login))


@router.post("/firm")
def set_firm(members: dict[str, Any], user: Caller, desk: TheDesk) -> dict[str, bool]:
    if not user.admin:
        raise Forbidden("Only an administrator can change the stamp.", "Ask yours.")
    actions = {action: members.pop(action) for action in ACTIONS if action in members}
    save_firm(desk.settings.home, firm_of(members | {"actions": actions}))
    return {"saved": True}


@router.get("/{job_id}")
def get_state(job_id: str, user: Caller, desk: TheDesk) -> Response:
    return _state(desk, user, _open(desk, user, job_id)[1])


@router.post("/{job_id}/decisions")
def decide(job_id: str, said: Said, user: Caller, desk: TheDesk) -> Response:
    job, review = _open(desk, user, job_id)
    if review.outcome != "compared":
        raise SpecdeskError("Nothing was compared, so there is nothing to decide.")
    reviewer = Reviewer(review, name_of(desk.store, user.id, desk.settings.home))
    place = _place(desk, job, review, said) if said.kind == "added" and said.page else None
    desk.store.decisions.add(user.id, job.thread_id, _decisions(reviewer, said, place))
    review = _open(desk, user, job_id)[1]
    desk.store.jobs.summarise(user.id, job_id, summary_of(review))
    return _state(desk, user, review)


def _decisions(reviewer: Reviewer, said: Said, place: Evidence | None) -> list[Decision]:
    match said.kind:
        case "finding":
            return reviewer.on_finding(said.finding, said.value, said.comment, said.reach)
        case "added":
            return [reviewer.add(said.item, said.comment, said.value, said.tag, place)]
        case "model":
            return [reviewer.choose_model(said.value, said.tag)]
        case "precedence":
            return [reviewer.set_precedence(said.value)]
        case "action":
            return [reviewer.choose_action(said.value, said.comment)]


def _place(desk: Desk, job: Job, review: Review, said: Said) -> Evidence:
    """Checked against the page now, or the marked-up PDF would fail on it later."""
    place = Evidence("", "", "", said.file, said.page)
    width, height = _page(desk, job, review, place).page_size
    if said.box:
        x0, y0, x1, y1 = place.box = [round(edge, 1) for edge in said.box]
        if not (0 <= x0 < x1 <= width + 1 and 0 <= y0 < y1 <= height + 1):
            raise SpecdeskError("The box is not on the page.", "Draw it again.")
    return place


@router.get("/{job_id}/findings/{finding_id}")
def get_finding(job_id: str, finding_id: str, user: Caller, desk: TheDesk) -> Response:
    job, review = _open(desk, user, job_id)
    finding = find(review, finding_id)
    panes = views.panes(review, finding)
    texts = {
        index: desk.executor.excerpt(_path(desk, job, review, own.file), own, finding.tag)
        for index, (_, own) in enumerate(panes)
        if own and not own.page
    }
    html = render(
        "evidence.html",
        finding=finding,
        panes=panes,
        texts=texts,
        pictures=f"workbench/{job.id}/findings/{finding.id}/pictures",
        statuses=views.statuses_of(views.list_of(review, finding)),
        drawings=bool(finding.submitted) and views.list_of(review, finding) == "checklist",
        reaches=views.reaches(review, finding),
    )
    return HTMLResponse(html)


@router.get("/{job_id}/findings/{finding_id}/pictures/{pane}")
def get_picture(
    job_id: str, finding_id: str, pane: int, user: Caller, desk: TheDesk, whole: bool = False
) -> Response:
    job, review = _open(desk, user, job_id)
    cited = dict(enumerate(views.panes(review, find(review, finding_id)))).get(pane)
    if not cited or not cited.evidence or not cited.evidence.page:
        raise NotFound("The finding has no such picture.")
    path = _path(desk, job, review, cited.evidence.file)
    return _jpeg(desk.executor.excerpt(path, cited.evidence, whole_page=whole))


@router.get("/{job_id}/pages/{page}")
def get_page(job_id: str, page: int, file: str, user: Caller, desk: TheDesk) -> Response:
    job, review = _open(desk, user, job_id)
    return _jpeg(_page(desk, job, review, Evidence("", "", "", file, page)))


def _page(desk: Desk, job: Job, review: Review, place: Evidence) -> Excerpt:
    if not any(own.file == place.file and own.role == "submittal" for own in review.inputs):
        raise NotFound("The submittal has no such file.")
    excerpt = desk.executor.excerpt(_path(desk, job, review, place.file), place, whole_page=True)
    if not excerpt.picture:
        raise SpecdeskError(f"{place.file} has no pages to point at.")
    return excerpt


def _jpeg(excerpt: Excerpt) -> Response:
    size = {"X-Page-Size": " ".join(map(str, excerpt.page_size))}
    return Response(excerpt.picture, media_type="image/jpeg", headers=size)


def _path(desk: Desk, job: Job, review: Review, name: str) -> Path:
    hashes = {given.sha256 for given in review.inputs if given.file == name}
    file = next((file for file in job.inputs if file.sha256 in hashes), None)
    if file is None:
        raise NotFound("The review has no such file.")
    return local_copy(desk, job.owner_id, file)
