"""The bar that the Rust half shows once a call has taken a second."""

import sys

from tqdm import tqdm


class Bar:
    """It shows on a terminal and in a notebook, and keeps out of logs."""

    def __init__(self) -> None:
        is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        layout = "dihedra {percentage:3.0f}%|{bar}| {remaining} left"
        self.bar = tqdm(total=1.0, leave=False, bar_format=layout) if is_watched else None

    def show(self, share: float) -> None:
        if self.bar is not None:
            self.bar.update(max(share - self.bar.n, 0.0))

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
