"""What a file can be taken for, and the proposal for one that has just been dropped."""

import re
from collections.abc import Sequence
from dataclasses import replace

from grncore.model import InputError
from grncore.read import File
from grncore.read.kinds import identify
from grncore.ui.waiting import ListedFile

UNUSED, PROJECT = "unused", "project"
SEQUENCE_ROLES = {
    "genome": "Genome",
    "annotation": "Genome annotation",
    "promoters": "Promoters",
    "motifs": "Motifs",
    "motif_genes": "Each motif's gene",
    "peaks": "ChIP or DAP peaks",
    "open_regions": "Open regions",
}
TITLES = {
    "expression": "Expression or results",
    "samples": "Sample table",
    "prior": "Prior",
    "genes": "Genes that changed",
    "background": "Genes measured",
    "regulators": "Regulator list",
    "gold": "Gold standard",
    "network": "Another tool's network",
    "aliases": "Aliases",
    "non_edges": "Known non-edges",
    "known_regulators": "Known regulators",
    "non_regulators": "Known non-regulators",
    **SEQUENCE_ROLES,
    PROJECT: "Saved project",
    UNUSED: "Not used",
}
HELP = """\
- **Expression or results**: genes × samples or cells, or a table from DESeq2, limma or edgeR.
  Files that are dropped together are joined.
- **Sample table**: a row for each sample, with its treatment, donor, batch, time or knockout.
- **Prior**: regulations that you know or suspect. Each file is a source with its own weight.
- **Genes that changed**: a list in place of expression. **Genes measured** is its background.
- **Regulator list**: the genes that may regulate. Without it, they are the prior's regulators
  and the organism's transcription factors.
- **Gold standard**: the true edges. They only score results.
- **Another tool's network**: a ranked edge list, to refine with your prior and to score.
- **Aliases**: two columns of names for the same genes.
- **Known non-edges, regulators and non-regulators**: more knowledge for Basic and Advanced.
- **Genome, annotation, promoters, motifs, peaks, open regions**: to build a prior from.
"""
# The content says that a file holds edges, but only its name can say whose they are.
_ROLES_BY_NAME = {
    "edges": {
        "gold": r"gold|truth|true|ref.?network",
        "non_edges": r"non.?edges",
        "network": r"genie3|grnboost|aracne|adjacenc|predict|inferred|rank",
    },
    "gene list": {
        "non_regulators": r"non.?(regulators|tfs)",
        "background": r"background|universe",
        "known_regulators": r"known.?(regulators|tfs)",
        "regulators": r"regulator|(?<![a-z])tfs?(?![a-z])|factors",
    },
    "sequence": {"promoters": r"promoter|upstream"},
    "peaks": {"open_regions": r"atac|dnase|open|accessib"},
    "gene sets": {"prior": r""},
    "project": {PROJECT: r""},
}


def with_roles(files: Sequence[ListedFile], has_data: bool) -> list[ListedFile]:
    """Each file that has no role gets the one proposed, or the reason why it cannot be read.

    Beside expression data, a list could be the regulators or a question of its own, so it is asked.
    """
    proposed = [listed if listed.role else _proposed(listed) for listed in files]
    has_data = has_data or any(listed.role in ("expression", "network") for listed in proposed)
    lists = [listed for listed in proposed if listed.role is None]
    if len(lists) == 1 and not has_data:
        return [listed if listed.role else replace(listed, role="genes") for listed in proposed]
    return [listed if listed.role else _asked_about(listed) for listed in proposed]


def _asked_about(listed: ListedFile) -> ListedFile:
    name = listed.file.name
    choices = f"“{TITLES['regulators']}” or “{TITLES['genes']}”"
    error = InputError(f"{name} is a list of genes. Choose what they are, such as {choices}.", name)
    return replace(listed, role=UNUSED, error=error)


def _proposed(listed: ListedFile) -> ListedFile:
    """A plain list of genes is left without a role, since that depends on the other files."""
    try:
        return replace(listed, role=_role_of(listed.file))
    except InputError as error:
        return replace(listed, role=UNUSED, error=error)


def _role_of(file: File) -> str | None:
    found = identify(file)
    for role, words in _ROLES_BY_NAME.get(found.kind, {}).items():
        if re.search(words, file.name, re.IGNORECASE):
            return role
    return None if found.kind == "gene list" else found.role
