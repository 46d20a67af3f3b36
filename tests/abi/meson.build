# tests/abi/run builds this for 32 bits. Here it only gets the project's warnings and linting.
executable('client', 'client.c', dependencies: public['tact'])
