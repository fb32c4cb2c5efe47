#!/usr/bin/env python3
"""Prints the test vectors of docs/recording.md, from that page alone. It needs b3sum."""
import subprocess

MULTIPLIER = 0x2360ED051FC65DA44385DF649FCCF645


def blake3(data):
    return subprocess.run(["b3sum", "--raw"], input=data, capture_output=True, check=True).stdout


def faces(seed, nonces, pool, count):
    parts = [seed, *(nonce.encode() for nonce in nonces), pool.to_bytes(8, "little")]
    key = blake3(b"".join(len(part).to_bytes(8, "little") + part for part in parts))
    increment = (int.from_bytes(key[16:], "little") * 2 + 1) % 2**128
    state = ((int.from_bytes(key[:16], "little") + increment) * MULTIPLIER + increment) % 2**128
    while count:
        state = (state * MULTIPLIER + increment) % 2**128
        folded, turn = ((state >> 64) ^ state) % 2**64, state >> 122
        bits = (folded >> turn | folded << (64 - turn)) % 2**64
        if bits < 2**64 - 4:
            count -= 1
            yield bits % 6 + 1


SEED = bytes(range(32))
print("game heresy-3\nplayer ada\nplayer bo")
print("dice commit 1", blake3(SEED).hex())
print('dice nonce ada "raven"\ndice nonce bo "Zoë 42"\nexample')
for pool, count in enumerate([1, 6, 20], 1):
    print(f"  dice pool {pool} {count}d6\n  hit:", *faces(SEED, ["raven", "Zoë 42"], pool, count))
print("dice reveal", SEED.hex())
