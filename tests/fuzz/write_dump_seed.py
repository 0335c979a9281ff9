#!/usr/bin/env python3
"""Writes to standard output a small heap dump with a record of each kind, and ids of four bytes."""

import struct
import sys

NAMES = ["java/lang/Thread", "java/lang/String", "java/lang/ClassLoader", "[Ljava/lang/Object;", "name", "value",
         "coder", "run", "jdk/internal/misc/Unsafe", "ARRAY_INT_BASE_OFFSET"]
THREAD, STRING, LOADER, ARRAY, NAME, VALUE, CODER, RUN, UNSAFE, BASE = range(1, len(NAMES) + 1)
OBJECT, BYTE, INT = 2, 8, 10


def words(*values: int) -> bytes:
    return struct.pack(f">{len(values)}I", *values)


def record(tag: int, body: bytes) -> bytes:
    return bytes([tag]) + words(0, len(body)) + body


def class_dump(name: int, loader: int, statics: list[tuple[int, int, int]], fields: list[tuple[int, int]]) -> bytes:
    return (b"\x20" + words(100 + name, 0, 0, loader, 0, 0, 0, 0, 0) + struct.pack(">HH", 0, len(statics)) +
            b"".join(struct.pack(">IBI", *static) for static in statics) + struct.pack(">H", len(fields)) +
            b"".join(struct.pack(">IB", *field) for field in fields))


def instance(identity: int, name: int, fields: bytes) -> bytes:
    return b"\x21" + words(identity, 0, 100 + name, len(fields)) + fields


def dump() -> bytes:
    tables = [record(1, words(index) + name.encode()) for index, name in enumerate(NAMES, 1)]
    tables += [record(2, words(name, 100 + name, 0, name)) for name in (THREAD, STRING, LOADER, ARRAY, UNSAFE)]
    tables += [record(4, words(50, RUN, 0, 0, THREAD, 1)), record(5, words(7, 1, 1, 50))]
    loaders = range(300, 312)
    heap = [class_dump(THREAD, 0, [], [(NAME, OBJECT)]), class_dump(STRING, 0, [], [(VALUE, OBJECT), (CODER, BYTE)]),
            class_dump(LOADER, 0, [], []), class_dump(ARRAY, loaders[0], [(VALUE, OBJECT, 201)], []),
            class_dump(UNSAFE, 0, [(BASE, INT, 12)], []),
            instance(200, THREAD, words(201)), instance(201, STRING, words(202) + b"\0"),
            b"\x23" + words(202, 0, 4) + bytes([BYTE]) + b"main",
            b"\x22" + words(203, 0, len(loaders), 100 + ARRAY, *loaders),
            *(instance(loader, LOADER, b"") for loader in loaders),
            b"\x08" + words(200, 1, 7), b"\x03" + words(203, 1, 0), b"\x01" + words(201, 1)]
    header = b"JAVA PROFILE 1.0.2\0" + words(4, 0, 0)
    return b"".join([header, *tables, record(0x1C, b"".join(heap)), record(0x2C, b"")])


if __name__ == "__main__":
    sys.stdout.buffer.write(dump())
