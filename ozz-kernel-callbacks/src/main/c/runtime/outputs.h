/* SPDX-License-Identifier: GPL-2.0 */
/* Hands the host what the calls of a test have left in user memory. */
#ifndef OZZ_RUNTIME_OUTPUTS_H
#define OZZ_RUNTIME_OUTPUTS_H

void ozz_report_outputs(unsigned int call);
void ozz_report_mappings(void);

#endif
