# tests/release/run uses this.
executable('random-recording', 'random-recording.c', include_directories: includes)
