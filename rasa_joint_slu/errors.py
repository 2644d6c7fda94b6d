"""The one error that the package raises on purpose."""


class JointSluError(Exception):
    """A fault that the user can mend. The message names the cause and the fix."""
