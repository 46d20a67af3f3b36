/* The devices that the engine knows of, real and virtual: their ids, settings and players. */
#pragma once

#include "daemon/devices/layouts.h"
#include "daemon/devices/players-file.h"

struct device_entry {
	struct list link;
	struct device_info info;
	uint64_t latest_us; /* the time of its last event, which the queue keeps */
	uint32_t instance_index; /* its place among identical devices */
	struct device_marks marks;
	uint32_t fixed_player; /* from its settings or from the client that made it, or 0 */
	uint32_t player_line; /* where the section that fixes its player starts, or 0 */
	const struct device_entry *encoder; /* whose pad it is, or NULL */
	bool is_encoder; /* its pads have the players, so it takes none */
	bool player_from_client, scanner_from_client;
	bool touchpad_is_still; /* the settings of its touchpad's own node say so */
	bool is_accessory; /* it has a player only if it is assigned one */
	bool recorded; /* it is being replayed, so settings do not apply to it */
};

struct device_registry {
	const struct settings
		*settings; /* of the configuration, which is borrowed until replaced */
	struct queue *queue;
	struct problems *problems;
	struct encoders *encoders; /* only kept here, for those who add and remove devices */
	struct resume resume;
	struct layouts layouts;
	struct players players;
	struct store players_store;
	struct list devices; /* of struct device_entry, the oldest first */
	size_t count;
	uint32_t last_id;
};

/* Reads the players file and the resume file. Zero or a negative errno. Configure it next. */
int registry_init(struct device_registry *registry, struct queue *queue, struct problems *problems,
		  const char *resume_path, struct loop *loop, struct worker_pool *pool);

/* Accepts a registry that is all zeros. The pool must have been drained. */
void registry_finish(struct device_registry *registry);

/* Takes new settings for the devices to come. It fails if there can be no default layout. */
int registry_configure(struct device_registry *registry, struct configuration *configuration);

/* Applies the settings to the devices that are there, and queues each one that this changes. */
void registry_refresh(struct device_registry *registry);

/*
 * Gives a device its id, settings and player, and queues its arrival. It gets the instance index
 * unless an identical device has that one. Zero, -ENOSPC or -ENOMEM.
 */
int registry_add(struct device_registry *registry, const struct device_info *info,
		 uint32_t instance_index, const struct device_marks *marks, bool is_accessory,
		 struct device_entry **added);
/* Adds one player's pad of an encoder. The settings match it as they do the encoder. */
int registry_add_pad(struct device_registry *registry, const struct device_entry *encoder,
		     uint32_t player, struct device_entry **added);

void registry_remove(struct device_registry *registry, struct device_entry *device);

/*
 * Sets the flags in "mask", for a companion node or a light that has come or gone, and queues any
 * change.
 */
void registry_set_flags(struct device_registry *registry, struct device_entry *device,
			uint32_t mask, uint32_t flags);

/* The same for a pad's touchpad. */
void registry_set_touchpad(struct device_registry *registry, struct device_entry *device,
			   bool is_present, bool is_still);

/* Queues a reading of a real device's battery, if it is news. */
void registry_set_battery(struct device_registry *registry, struct device_entry *device,
			  uint32_t percent, bool charging);

/* Cancels all that a device holds and centres its axes, by queueing its departure and return. */
void registry_reset(struct device_registry *registry, struct device_entry *device);

/*
 * Queues a virtual device and returns its id, or a negative errno with the cause in error. With
 * "layout" NULL it gets its settings and player as a real one would; otherwise it is a recorded
 * device that keeps what info says and types in that layout. Its input goes straight to the engine.
 */
int registry_add_virtual(struct device_registry *registry, const struct device_info *info,
			 const struct layout_names *layout, char *error, size_t size);
void registry_remove_virtual(struct device_registry *registry, uint32_t id);

/* NULL if there is none. */
struct device_entry *registry_find(const struct device_registry *registry, uint32_t id);

/* The device as the sections of the settings see it. */
struct subject registry_subject(const struct device_entry *device);
struct device_settings registry_settings(const struct device_registry *registry,
					 const struct device_entry *device);

/* Remembers a player that the engine has already applied. */
void registry_remember_player(struct device_registry *registry, uint32_t id, uint32_t player);

/* Takes note of a virtual device's EVENT_BATTERY, which goes straight to the engine. */
void registry_note_battery(struct device_registry *registry, const struct event *event);

/* Takes note of the LEDs that the engine wants on a device. */
void registry_note_leds(struct device_registry *registry, uint32_t id, uint32_t leds);

/* Forgets the players of all devices that are not plugged in. */
void registry_forget_absent_players(struct device_registry *registry);

/* Whether nothing but their order tells two devices apart. */
bool devices_are_identical(const struct device_info *a, const struct device_info *b);
