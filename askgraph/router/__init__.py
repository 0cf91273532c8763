"""A question comes in, and its readings go out.

It passes through `text`, `mentions`, `parser` (running `grammar`, which calls `composing`) and
`planning`. Each folder says its stage, and imports only those with a lower number.
"""
