"""The parts of the Prior audit page."""
