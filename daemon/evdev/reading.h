/*
 * Puts an open node to use: gives it a device in the registry and a reader, which is libinput or
 * the decoders.
 */
#pragma once

#include "daemon/evdev/nodes.h"

/* ---- Its device: a new one, or that of its host ---- */

/* Zero or a negative errno. It also sets up the device's forces, lights and battery. */
int node_device_register(struct managed_node *managed);

/* The host must have its device. */
void node_device_join(struct managed_node *companion);

/* For a companion that goes while its device stays. */
void node_device_withdraw(const struct managed_node *companion);

/* ---- Its reader ---- */

/* Zero or a negative errno. Stop it after a failure too. A sensor gets no reader from this. */
int reading_start(struct managed_node *managed);
void reading_stop(struct managed_node *managed);

/* Once the node has its device: reports what is already held, and grabs it if that is wanted. */
void reading_inherit_and_grab(struct managed_node *managed);

/* Starts or stops a sensor's reader, as the nodes' "sensing" says. */
void reading_follow_sensing(struct managed_node *managed);

void reading_hand_to_libinput(struct managed_node *managed);
void reading_configure_libinput(const struct managed_node *managed);

/* Notes for the next daemon that a pad's axes are known, once they are. */
void reading_note_axes(struct managed_node *managed);

/* epoll_ctl() for a node that the decoders read. */
int reading_watch(struct managed_node *managed, int operation, uint32_t events);
