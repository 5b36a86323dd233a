"""Plots of runs, and the diagnosis of their convergence."""
