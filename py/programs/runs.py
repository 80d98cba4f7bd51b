"""Which code one widget may run, and how its current run stands. The code itself runs in a sandbox."""

from ..models import MODELS, Family, code
from .remote import Failure, Guess, Remote
from .starters import FIRST

NOT_RUN = "Press Run to fit with this code."
STARTING = "Starting the code…"
NO_SANDBOX = "Code runs only in a web page's sandbox. In a notebook, pass models.from_function as the model."
STATUSES = {"": "ready", NOT_RUN: "not run", NO_SANDBOX: "not run", STARTING: "running"}


class Runs:
    """A source of None is the first starter, which comes with the lab."""

    def __init__(self, guess: Guess) -> None:
        self.has_sandbox = False
        self.remote: Remote | None = None
        self.halts = 0
        """Goes up whenever the sandbox is to be thrown away."""
        self._guess = guess
        self._allowed: set[str | None] = {None}
        """Exact texts. This is no part of the state, so no link, file or undo can bring or widen it."""
        self._halted: dict[str | None, str] = {}
        self._levels: tuple[float, ...] = code.USUAL_LEVELS

    def allow(self, source: str | None) -> None:
        """Let `source` run, afresh."""
        self._allowed.add(source)
        self._halted.pop(source, None)
        self.end()

    def end(self) -> None:
        """Old fits still refer to the run, so it lets go of its answers, which can be tens of megabytes."""
        if self.remote:
            self.remote.forget()
        self.remote = None

    def allows(self, source: str | None) -> bool:
        return source in self._allowed

    def halt(self, source: str | None, reason: str) -> None:
        """End the run. It stays ended until it is allowed again."""
        self._halted[source] = reason
        self.end()
        self.halts += 1

    def failure(self, source: str | None) -> Failure | None:
        if source in self._halted:
            return Failure(self._halted[source])
        return self.remote.failure if self.remote else None

    def family(self, source: str | None, level: float) -> Family:
        """The family of `source`, which starts to run if it may."""
        text = FIRST if source is None else source
        if not (self.has_sandbox and self.allows(source)) or source in self._halted:
            self.end()
        elif not self.remote or self.remote.source != text:
            self.end()
            self.remote = Remote(text, self._guess)
        if failure := self.failure(source):
            obstacle = failure.message
        elif not self.remote:
            obstacle = NOT_RUN if self.has_sandbox else NO_SANDBOX
        elif not self.remote.levels:
            obstacle = STARTING
        else:
            self._levels = self.remote.levels
            return code.family(MODELS["code"], self.remote, self._levels)
        # Meanwhile the slider holds still.
        return code.family(MODELS["code"], None, self._levels if level in self._levels else [level], obstacle)
