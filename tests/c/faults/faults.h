/* Stand-ins for system functions, which the linker's --wrap puts in the library's way. */
#ifndef TEST_FAULTS_H
#define TEST_FAULTS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { ALLOCATION, THREAD_START } Fault;

/* One use fails, after `successes` more have worked. */
void fault_arm(Fault fault, int64_t successes);
/* Returns whether the fault struck. */
bool fault_disarm(Fault fault);

/* Allocations not yet freed, plus threads not yet joined. */
int64_t resources_held(void);

#endif
