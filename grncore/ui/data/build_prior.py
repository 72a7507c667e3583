"""Builds a prior from the genome, promoters or peaks among the files."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from grncore.api.sequence import build_prior
from grncore.model import Prior
from grncore.model.binding import as_written
from grncore.read import File
from grncore.runtime import Run
from grncore.sequence.layout import LAYOUTS
from grncore.ui.background import show_job
from grncore.ui.data.draft import UploadDraft
from grncore.ui.data.roles import SEQUENCE_ROLES
from grncore.ui.downloads import table_buttons
from grncore.ui.text import literal, show_notices

_JOB = "build-prior"
# For each way, by the file that it starts from: its title, and the other files that it takes.
_WAYS = {
    "genome": ("Motifs in the genome", ("annotation", "open_regions", "motifs", "motif_genes")),
    "promoters": ("Motifs in the promoters", ("annotation", "motifs", "motif_genes")),
    "peaks": ("ChIP or DAP peaks", ("annotation",)),
}
WHAT_TO_DROP = """\
A prior can be built for any organism. Drop one of these above, or give large files by their path:
- a **genome** (FASTA or 2bit) and its **annotation** (GTF or GFF3), with open regions from
  ATAC-seq if you have them;
- **promoters** as FASTA, with the gene in each header;
- ChIP or DAP **peaks**, in a file named after each regulator, and the annotation.

JASPAR's motifs for animals, plants and fungi are built in. You can also drop your own.
"""
_LAYOUT_HELP = (
    "It sets how far from a gene a site counts. Bacterial genes share their operon's promoter. "
    "Fungi, flies, worms and small plants are compact, and mammals are large."
)


def show_builder(draft: UploadDraft) -> None:
    session = draft.session
    files: dict[str, list[File]] = {}
    for listed in draft.files:
        if listed.role in SEQUENCE_ROLES:
            files.setdefault(listed.role, []).append(listed.file)
    ways = [way for way in _WAYS if files.get(way)]
    way = ways[0]
    if len(ways) > 1:
        way = st.radio("Build from", ways, format_func=lambda w: _WAYS[w][0], horizontal=True)
    chosen = {role: files[role] for role in (way, *_WAYS[way][1]) if files.get(role)}
    if problem := _problem(chosen):
        st.info(problem)
        return
    sources = tuple(file.source for given in chosen.values() for file in given)
    if (job := session.jobs.get(_JOB)) and job.key != sources:
        session.jobs.forget(_JOB)  # its prior, or its error, was that of other files
    names = ", ".join(file.name for given in chosen.values() for file in given)
    motifs = "" if way == "peaks" or "motifs" in chosen else ", and JASPAR's motifs"
    st.markdown(literal(f"{_WAYS[way][0]}: {names}{motifs}."))

    keywords: dict[str, Any] = {
        r: given if r == "peaks" else given[0] for r, given in chosen.items()
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if way != "promoters":
            keywords["layout"] = st.selectbox(
                "Kind of genome",
                ["auto", *LAYOUTS],
                format_func=lambda name: "Work it out" if name == "auto" else name.capitalize(),
                help=_LAYOUT_HELP,
                width=200,
            )
        kind: Any = "primary" if session.prior is None else "secondary"
        if st.button("Build the prior", key="build-prior", type=kind):

            def work(run: Run) -> Prior:
                return build_prior(**keywords, progress=run.report)

            session.jobs.forget(_JOB)
            session.jobs.request(_JOB, sources, work)
            st.session_state["awaits built prior"] = True
    prior: Prior | None = show_job(_JOB)
    if prior is None:
        return
    if st.session_state.pop("awaits built prior", False):
        draft.use_built_prior(prior)
        st.rerun()
    show_notices(notice for notice in prior.notices if notice.warning)
    with st.expander("How it was built", type="compact"):
        show_notices(notice for notice in prior.notices if not notice.warning)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Save this prior with its sites", width="content")
        table_buttons("built-prior", lambda: as_written(prior.edges, prior.motifs))


def _problem(chosen: Mapping[str, Sequence[File]]) -> str | None:
    if "promoters" not in chosen and "annotation" not in chosen:
        missing = "Drop the genome's annotation too: GTF, GFF3 or a BED of start sites."
        if "genome" in chosen:
            return f"{missing} If the FASTA holds promoters, choose that beside it in the list."
        return missing
    for role, given in chosen.items():
        if role != "peaks" and len(given) > 1:
            names = literal(" and ".join(file.name for file in given))
            return f"{names} are each taken for the {role.replace('_', ' ')}. Keep one of them."
    return None
