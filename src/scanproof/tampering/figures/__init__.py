"""Figures that contradict each other, the calendar, or what a machine would pay."""
