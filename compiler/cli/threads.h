// How the program's OpenMP threads wait and where they start.
#pragma once

// Takes back what start-up put in the environment, so that no child process inherits it.
void threads_restore_environment(void);
