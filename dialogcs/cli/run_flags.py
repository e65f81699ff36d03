"""The flags that spread the work on a large corpus."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from dialogcs.cli.common import flag_in, progress

if TYPE_CHECKING:
    from dialogcs.parts import Runner


_flag = flag_in("Large corpora")


@dataclass
class RunFlags:
    jobs: Annotated[
        int | None, _flag("How many cores to use; -1 for all. Default: all, but one for a large corpus.")
    ] = None
    scheduler: Annotated[str | None, _flag("Work on your own Dask cluster.", metavar="ADDRESS")] = None
    part_size: Annotated[float, _flag("Megabytes of text to read at a time. Default: 16.", metavar="MB")] = 16

    def runner(self) -> "Runner":
        from dialogcs.parts import Runner

        return Runner(self.jobs, self.scheduler, self.part_size, progress)
