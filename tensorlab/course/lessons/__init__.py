"""The exercises, a file for each lesson. docs/exercises.md says how to write one."""
