"""The parts of the Prior audit page."""

from grncore.ui.audit.edges import AUDIT_COLUMNS, current_audit

__all__ = ["AUDIT_COLUMNS", "current_audit"]
