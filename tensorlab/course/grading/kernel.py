"""A Jupyter kernel for code that may fail, hang, eat memory or die."""

import os
import subprocess
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from queue import Empty
from typing import Any

import psutil
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager

MAX_MEMORY_BYTES = 2 * 2**30
POLL_SECONDS = 0.1
ENVIRONMENT = {
    "MPLBACKEND": "agg",  # nobody is watching: no windows, no widgets, no debugger
    "TENSORLAB_STILLS": "1",
    "PYTHONBREAKPOINT": "0",
    "OMP_NUM_THREADS": "1",  # the other cores have kernels of their own
}


class CodeFailed(Exception):
    """The code raised an exception. The kernel can go on."""


class KernelLost(Exception):
    """The kernel cannot go on. The message says what the code did."""


class TimedOut(KernelLost):
    """The code was still running at its deadline."""


@dataclass
class Kernel:
    manager: AsyncKernelManager
    client: AsyncKernelClient
    process: psutil.Process

    async def run(self, code: str, seconds: float) -> None:
        """Run code without showing its value. Raises CodeFailed or KernelLost."""
        deadline = time.monotonic() + seconds
        self.client.execute(code, silent=True, allow_stdin=False, stop_on_error=False)
        reply = await self._wait_for_reply(deadline)
        if reply.get("ename") == "StdinNotImplementedError":
            raise CodeFailed("it waits for input(), and nobody is there to type")
        if reply["status"] != "ok":
            message = reply["evalue"].partition("\n")[0][:100]
            raise CodeFailed(f"{reply['ename']}: {message}".removesuffix(": "))

    async def _wait_for_reply(self, deadline: float) -> Any:
        while True:
            try:
                return (await self.client.get_shell_msg(timeout=POLL_SECONDS))["content"]
            except Empty:
                await self._check_health(deadline)

    async def _check_health(self, deadline: float) -> None:
        if not await self.manager.is_alive():
            raise KernelLost("killed the kernel")
        if self._memory_bytes() > MAX_MEMORY_BYTES:
            raise KernelLost(f"used over {MAX_MEMORY_BYTES >> 30} GiB of memory")
        if time.monotonic() > deadline:
            raise TimedOut("timed out")

    def _memory_bytes(self) -> int:
        try:
            family = [self.process, *self.process.children(recursive=True)]
            return sum(process.memory_info().rss for process in family)
        except psutil.Error:  # one of them has just ended
            return 0


@asynccontextmanager
async def fresh_kernel(folder: Path, private: Path) -> AsyncIterator[Kernel]:
    """A kernel of this very Python, working in `folder`, with its own files in `private`."""
    manager = AsyncKernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
        connection_file=str(private / "kernel.json"),
        transport="tcp" if os.name == "nt" else "ipc",  # kernels that start together race for ports
    )
    await manager.start_kernel(
        cwd=folder,
        env=os.environ | ENVIRONMENT | {"IPYTHONDIR": str(private)},
        extra_arguments=["--HistoryManager.enabled=False"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    client = manager.client()
    try:
        # Output travels on the iopub channel. With nobody listening, a flood is simply dropped.
        client.start_channels(iopub=False, stdin=False, hb=False, control=False)
        pid = manager.provisioner.pid  # type: ignore[union-attr]
        yield Kernel(manager, client, psutil.Process(pid))
    finally:
        await manager.shutdown_kernel(now=True)
        client.stop_channels()
