"""The experiments of the thesis's chapter 4, and a verdict on each of its claims."""
