"""What the app asks of a page."""

from textual.containers import Vertical
from textual.widget import Widget

from workstation.tui.desk import Desk


class Page(Vertical):
    def __init__(self, desk: Desk, id: str) -> None:
        super().__init__(id=id, classes="page")
        self.desk = desk
        self._offered: dict[str, bool] = {}

    @property
    def first(self) -> Widget:
        """What takes the keyboard when the user comes to the page."""
        raise NotImplementedError

    def draw(self) -> None:
        """Called while the page is in view, whenever anything may have changed. It must be cheap if nothing has."""
        raise NotImplementedError

    def offered(self) -> dict[str, bool]:
        """The actions that are possible only at times, each with whether it is now."""
        return {}

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.offered().get(action, True)

    def update_footer(self) -> None:
        if (offered := self.offered()) != self._offered:
            self._offered = offered
            self.refresh_bindings()
