#!/usr/bin/env python3
"""echo_load.py CLIENTS MESSAGES SERVER...: starts an echo server, checks every byte that it sends back, and prints its
CPU time a message. The server's first line must end in ":PORT". Other clients meanwhile reset, stall and stop reading."""

import resource
import socket
import struct
import subprocess
import sys
from pathlib import Path


def cpu_seconds(pid: int) -> float:
    return sum(int(stat.read_text().split()[0]) for stat in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def peak_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def connect(port: int) -> socket.socket:
    client = socket.create_connection(("127.0.0.1", port), timeout=30)
    client.settimeout(None)
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("ll", 30, 0))
    return client


def flood(client: socket.socket) -> int:
    total = 0
    try:
        while total < 256 << 20:
            total += client.send(b"f" * 65536, socket.MSG_DONTWAIT)
    except BlockingIOError:
        pass
    return total


def expect(client: socket.socket, message: bytes) -> None:
    if client.recv(len(message), socket.MSG_WAITALL) != message:
        sys.exit("The server lost or changed bytes")


def exchange(clients: list[socket.socket], turn: int) -> None:
    messages = [b"%032d%032d" % (index, turn) for index in range(len(clients))]
    for client, message in zip(clients, messages):
        client.sendall(message)
    for client, message in zip(clients, messages):
        expect(client, message)


def measure(pid: int, port: int, count: int, messages: int) -> None:
    clients = [connect(port) for _ in range(count)]
    stalled = [connect(port) for _ in range(10)]
    deaf = [(client, flood(client)) for client in (connect(port) for _ in range(10))]
    for _ in range(10):
        with connect(port) as rude:
            rude.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            flood(rude)
    exchange(clients, 0)

    turns = max(1, messages // count)
    start = cpu_seconds(pid)
    for turn in range(turns):
        exchange(clients, turn)
    microseconds = (cpu_seconds(pid) - start) * 1e6 / (turns * count)

    exchange(stalled, 0)
    for client, unread in deaf:
        expect(client, b"f" * unread)
    print(f"{count} clients: {microseconds:.2f} us of CPU a message, {peak_megabytes(pid):.0f} MB resident at most")


def main() -> None:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with subprocess.Popen(sys.argv[3:], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            measure(server.pid, int(server.stdout.readline().rsplit(":", 1)[1]), int(sys.argv[1]), int(sys.argv[2]))
        finally:
            server.kill()


if __name__ == "__main__":
    main()
