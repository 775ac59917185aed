"""What `make dist` needs beyond the compilers."""
