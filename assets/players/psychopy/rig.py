"""What belongs to your rig: the photodiode's patch and the trigger line. This file is yours to edit."""

# The patch is white on screens that have a trigger, and black otherwise. A size of 0 removes it.
PHOTODIODE_CM = 1.0
# -1 is left or bottom, and 1 is right or top.
PHOTODIODE_CORNER = (1, -1)


def open_triggers() -> None:
    """Called once, before the window opens. For example:

    global port
    port = serial.Serial("COM3", 115200)
    """


def send_trigger(code: int) -> None:
    """Called with 1 to 255 as soon as a screen's first frame has appeared, and with 0 a frame later.

    It must return within a few milliseconds. For example:

    port.write(bytes([code]))
    """


def close_triggers() -> None:
    """Called once, however the session ends."""
