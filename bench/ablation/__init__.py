"""Ablation: variants of a suite that differ in one thing, and the effect of each."""
