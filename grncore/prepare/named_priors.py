"""A public prior's name in the place of a file."""

from dataclasses import replace

from grncore.knowledge.public_priors import named_prior, shipped_prior
from grncore.model import Prior, Reference
from grncore.prepare.reuse import Readings
from grncore.read.log import Log
from grncore.read.priors import source_label
from grncore.read.source import File


class PublicFiles:
    """Turns names into tables, and remembers whom to credit for each."""

    def __init__(self, readings: Readings) -> None:
        self._readings = readings
        self._references: dict[int, Reference] = {}
        self._names: set[str] = set()

    def fetch(self, file: File, log: Log) -> File:
        """The file itself, unless it names a public prior."""
        if public := named_prior(file.source):
            edges, reference = self._readings.get("public", [file], public.fetch)
            fetched = replace(file, source=edges)
            self._names.add(log.name)
        elif public := shipped_prior(file.source):
            fetched, reference = file, public.reference(public.release)
        else:
            return file
        self._references[id(file)] = reference
        log.note(f"This is {reference}. {reference.terms}")
        return fetched

    def calm(self, log: Log) -> None:
        """A database always reaches beyond the measured genes, which needs no warning."""
        if log.name in self._names:
            log.notices[:] = [
                replace(notice, warning=False)
                if notice.dropped and notice.file == log.name
                else notice
                for notice in log.notices
            ]

    def credited(self, prior: Prior, file: File) -> Prior:
        reference = self._references.get(id(file))
        return prior if reference is None else replace(prior, references=(reference,))


def prior_label(file: File) -> str:
    public = named_prior(file.source)
    return public.title if public and not file.label else source_label(file)
