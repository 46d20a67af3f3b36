# tools/make-python makes this file from include/. Edit the headers, and run it.
DECLARATIONS = """
struct tact;
struct tact_frame;
struct tact_history;
struct tact_map;
struct tact_queue;
struct tact_rebinding;
typedef struct {
    uint32_t id;
} tact_context;
typedef struct {
    uint64_t id;
} tact_lease;
#define TACT_MAX_NAME 255
#define TACT_MAX_ACTIONS 1024
#define TACT_MAX_BINDINGS 4096
#define TACT_MAX_CHORD 7
#define TACT_MAX_TAPS 8
#define TACT_MAX_CONTEXTS 64
#define TACT_MAX_CAPTURES 256
#define TACT_MAX_BLOCKERS 256
#define TACT_MAX_RESERVED 64
#define TACT_MAX_FIRINGS 256
#define TACT_MAX_RECORDS 4096
#define TACT_MAX_PLAYERS 16
#define TACT_MAX_DEVICES 256
#define TACT_MAX_CONTACTS 64
#define TACT_MAX_AXIS_STEPS 32767
#define TACT_MAX_FINGERS 32
#define TACT_MAX_SCAN 8192
#define TACT_MAX_FORCES 8
#define TACT_SLOTS 32
#define TACT_WIDE_SLOTS 256
const char *tact_version(void);
enum tact_control {
    TACT_REL = 0x400,
    TACT_SW = 0x420,
    TACT_ABS = 0x440,
    TACT_WHEEL_UP = 0x480,
    TACT_WHEEL_DOWN,
    TACT_WHEEL_LEFT,
    TACT_WHEEL_RIGHT,
    TACT_PAD_SOUTH = 0x4a0,
    TACT_PAD_EAST,
    TACT_PAD_WEST,
    TACT_PAD_NORTH,
    TACT_PAD_BACK,
    TACT_PAD_GUIDE,
    TACT_PAD_START,
    TACT_PAD_LEFT_STICK,
    TACT_PAD_RIGHT_STICK,
    TACT_PAD_LEFT_SHOULDER,
    TACT_PAD_RIGHT_SHOULDER,
    TACT_PAD_DPAD_UP,
    TACT_PAD_DPAD_DOWN,
    TACT_PAD_DPAD_LEFT,
    TACT_PAD_DPAD_RIGHT,
    TACT_PAD_MISC,
    TACT_PAD_PADDLE1,
    TACT_PAD_PADDLE2,
    TACT_PAD_PADDLE3,
    TACT_PAD_PADDLE4,
    TACT_PAD_TOUCHPAD,
    TACT_PAD_LEFT_X = 0x4e0,
    TACT_PAD_LEFT_Y,
    TACT_PAD_RIGHT_X,
    TACT_PAD_RIGHT_Y,
    TACT_PAD_LEFT_TRIGGER,
    TACT_PAD_RIGHT_TRIGGER,
    TACT_PAD_GYRO_PITCH = 0x4f0,
    TACT_PAD_GYRO_YAW,
    TACT_PAD_GYRO_ROLL
};
uint32_t tact_control_from_name(const char *name);
const char *tact_control_name(uint32_t control);
enum tact_action_flags {
    TACT_ACTION_AXIAL = 1 << 0,
    TACT_ACTION_DEAD_ZONE = 1 << 1
};
struct tact_action_options {
    uint32_t flags;
    uint32_t hold_ms;
    uint32_t taps;
    uint32_t tap_window_ms;
    float dead_zone;
    uint32_t reserved[3];
};
struct tact_map *tact_map_create(void);
struct tact_map *tact_map_copy(const struct tact_map *map);
void tact_map_destroy(struct tact_map *map);
const char *tact_map_error(const struct tact_map *map);
void tact_map_reset(struct tact_map *map);
int tact_map_define(struct tact_map *map, const char *action, const char *bindings);
int tact_map_add_binding(struct tact_map *map, const char *action, const char *binding);
int tact_map_set_binding(struct tact_map *map, const char *action, size_t index,
    const char *binding);
int tact_map_clear_bindings(struct tact_map *map, const char *action);
int tact_map_set_options(struct tact_map *map, const char *action,
    const struct tact_action_options *options);
struct tact_action_options tact_map_options(const struct tact_map *map, const char *action);
enum tact_opposed {
    TACT_OPPOSED_SUM,
    TACT_OPPOSED_NEUTRAL,
    TACT_OPPOSED_LAST,
    TACT_OPPOSED_FIRST,
    TACT_OPPOSED_POSITIVE,
    TACT_OPPOSED_NEGATIVE
};
int tact_map_set_option(struct tact_map *map, const char *action, const char *key, double value);
int tact_map_clear_option(struct tact_map *map, const char *action, const char *key);
double tact_map_option(const struct tact_map *map, const char *action, const char *key);
void tact_map_set_stretch(struct tact_map *map, bool stretch);
bool tact_map_stretch(const struct tact_map *map);
void tact_map_set_press_times(struct tact_map *map, bool on);
bool tact_map_press_times(const struct tact_map *map);
int tact_map_set_axis_steps(struct tact_map *map, uint32_t steps);
uint32_t tact_map_axis_steps(const struct tact_map *map);
void tact_map_set_omit_pointer(struct tact_map *map, bool omit);
bool tact_map_omit_pointer(const struct tact_map *map);
void tact_map_set_wide(struct tact_map *map, bool wide);
bool tact_map_wide(const struct tact_map *map);
const char *tact_map_action(const struct tact_map *map, size_t index);
const char *tact_map_binding(const struct tact_map *map, const char *action, size_t index);
int tact_map_slot(const struct tact_map *map, const char *action);
bool tact_map_relative(const struct tact_map *map, const char *action);
uint32_t tact_map_fingerprint(const struct tact_map *map);
const char *tact_map_conflict(const struct tact_map *map, const char *binding, const char *after);
int tact_map_load(struct tact_map *map, const char *path);
int tact_map_save_changes(struct tact_map *map, const struct tact_map *defaults, const char *where);
int tact_map_load_changes(struct tact_map *map, const char *where);
int tact_map_save_player_changes(struct tact_map *map, const struct tact_map *defaults,
    const char *where, uint32_t player);
int tact_map_load_player_changes(struct tact_map *map, const char *where, uint32_t player);
const char *tact_map_warning(const struct tact_map *map, size_t index);
enum tact_connect_flags {
    TACT_NO_SEAT = 1 << 0,
    TACT_CONTROL = 1 << 1
};
enum tact_status {
    TACT_STATUS_FOCUSED,
    TACT_STATUS_NO_DAEMON,
    TACT_STATUS_CONNECTING,
    TACT_STATUS_NOT_REQUESTED,
    TACT_STATUS_SEAT_TAKEN,
    TACT_STATUS_SEAT_PINNED,
    TACT_STATUS_OTHER_VT,
    TACT_STATUS_LAPSED,
    TACT_STATUS_EMERGENCY,
    TACT_STATUS_RESTORING
};
struct tact *tact_connect(const char *name, uint32_t flags);
void tact_disconnect(struct tact *tact);
enum tact_status tact_status(const struct tact *tact);
const char *tact_status_text(const struct tact *tact);
const char *tact_error(void);
const char *tact_next_warning(struct tact *tact);
const struct tact_frame *tact_update(struct tact *tact);
int tact_wait(struct tact *tact, int timeout_ms);
int tact_fd(const struct tact *tact);
bool tact_prepare_wait(struct tact *tact);
int tact_sync(struct tact *tact, int timeout_ms);
struct tact_seat_options {
    uint32_t vt;
    uint32_t timeout_ms;
    uint32_t reserved[6];
};
int tact_request_seat(struct tact *tact, const struct tact_seat_options *options);
void tact_release_seat(struct tact *tact);
enum tact_idle_flags {
    TACT_IDLE_SWALLOW = 1 << 0
};
int tact_watch_idle(struct tact *tact, uint32_t after_ms, uint32_t flags);
bool tact_idle(const struct tact_frame *frame);
enum tact_context_flags {
    TACT_CONTEXT_CONSUME = 1 << 0,
    TACT_CONTEXT_HOST = 1 << 1,
    TACT_CONTEXT_SHARED = 1 << 2
};
struct tact_context_options {
    uint32_t flags;
    uint32_t player;
    int32_t priority;
    uint32_t reserved[5];
};
enum tact_context_state {
    TACT_CONTEXT_GONE,
    TACT_CONTEXT_PENDING,
    TACT_CONTEXT_LIVE,
    TACT_CONTEXT_REFUSED
};
tact_context tact_attach(struct tact *tact, const struct tact_map *map,
    const struct tact_context_options *options);
int tact_remap(struct tact *tact, tact_context context, const struct tact_map *map);
void tact_detach(struct tact *tact, tact_context context);
enum tact_context_state tact_context_state(struct tact *tact, tact_context context);
struct tact_action_state {
    float value;
    float down_fraction;
    uint32_t presses;
    uint32_t releases;
    uint32_t cancels;
    bool held;
    uint8_t reserved[3];
    uint32_t repeats;
    uint32_t more_reserved;
};
struct tact_pointer {
    float x, y;
    int32_t dx, dy;
    float wheel;
    float hwheel;
    uint32_t reserved[2];
};
struct tact_contact {
    uint32_t id;
    uint32_t device;
    float x, y;
    uint32_t flags;
    uint32_t reserved;
};
struct tact_frame_info {
    uint64_t time_us;
    uint64_t interval_us;
    uint64_t poll;
    uint32_t polls;
    uint32_t dropped;
    bool focused;
    bool overflowed;
    bool devices_changed;
    uint8_t reserved[29];
};
bool tact_held(const struct tact_frame *frame, tact_context context, const char *action);
bool tact_pressed(const struct tact_frame *frame, tact_context context, const char *action);
bool tact_released(const struct tact_frame *frame, tact_context context, const char *action);
bool tact_cancelled(const struct tact_frame *frame, tact_context context, const char *action);
float tact_axis(const struct tact_frame *frame, tact_context context, const char *action);
struct tact_action_state tact_action(const struct tact_frame *frame, tact_context context,
    const char *action);
struct tact_vector {
    float x, y;
};
struct tact_vector tact_vector(const struct tact_frame *frame, tact_context context,
    const char *x_action, const char *y_action);
uint64_t tact_down_us(const struct tact_frame *frame, tact_context context, const char *action);
float tact_scale_step(const struct tact_frame *frame, tact_context context, const char *action,
    float step);
uint32_t tact_repeats(const struct tact_frame *frame, tact_context context, const char *action);
float tact_hold_progress(const struct tact_frame *frame, tact_context context, const char *action);
struct tact_edge {
    const char *action;
    uint64_t time_us;
    uint32_t phase;
    uint32_t device;
    float value;
    uint32_t position;
    uint32_t reserved[4];
};
bool tact_next_edge(const struct tact_frame *frame, tact_context context, const char *action,
    struct tact_edge *edge);
struct tact_pointer tact_pointer(const struct tact_frame *frame, tact_context context);
const struct tact_contact *tact_contact(const struct tact_frame *frame, size_t index);
struct tact_finger {
    uint32_t id;
    uint32_t device;
    uint32_t player;
    float x, y;
    uint32_t reserved[3];
};
const struct tact_finger *tact_touchpad_finger(const struct tact_frame *frame, tact_context context,
    size_t index);
struct tact_frame_info tact_frame_info(const struct tact_frame *frame);
struct tact_frame *tact_frame_retain(const struct tact_frame *frame);
void tact_frame_release(struct tact_frame *frame);
uint64_t tact_action_id(struct tact *tact, tact_context context, const char *action);
bool tact_id_held(const struct tact_frame *frame, uint64_t id);
bool tact_id_pressed(const struct tact_frame *frame, uint64_t id);
bool tact_id_released(const struct tact_frame *frame, uint64_t id);
bool tact_id_cancelled(const struct tact_frame *frame, uint64_t id);
float tact_id_axis(const struct tact_frame *frame, uint64_t id);
void tact_id_action(const struct tact_frame *frame, uint64_t id, struct tact_action_state *state);
int tact_set_viewport(struct tact *tact, uint32_t width, uint32_t height);
int tact_warp_pointer(struct tact *tact, float x, float y);
int tact_warp_player_pointer(struct tact *tact, uint32_t player, float x, float y);
struct tact_rect {
    float x, y, width, height;
};
int tact_set_blockers(struct tact *tact, const struct tact_rect *rects, size_t count);
bool tact_pointer_blocked(const struct tact_frame *frame);
bool tact_context_pointer_blocked(const struct tact_frame *frame, tact_context context);
enum tact_hold_flags { TACT_HOLD_KEYBOARD = 1 << 0, TACT_HOLD_POINTER = 1 << 1 };
int tact_set_host_hold(struct tact *tact, uint32_t holds);
enum tact_channel {
    TACT_CAPTURE_EVENTS = 1 << 0,
    TACT_CAPTURE_TEXT = 1 << 1,
    TACT_CAPTURE_EDGES = 1 << 2,
    TACT_CAPTURE_SENSORS = 1 << 3,
    TACT_CAPTURE_TOUCHPADS = 1 << 4,
    TACT_CAPTURE_BATTERIES = 1 << 5,
    TACT_CAPTURE_PENS = 1 << 6,
    TACT_CAPTURE_SCANS = 1 << 7
};
enum tact_lease_mode {
    TACT_LEASE_EXCLUSIVE = 0,
    TACT_LEASE_PASS = 1 << 0,
    TACT_LEASE_HOST = 1 << 1
};
tact_lease tact_capture(struct tact *tact, uint32_t channels);
tact_lease tact_lease_keyboard(struct tact *tact, uint64_t target, uint32_t mode);
tact_lease tact_begin_editing(struct tact *tact, uint64_t target);
tact_lease tact_begin_player_editing(struct tact *tact, uint32_t player, uint64_t target);
void tact_release(struct tact *tact, tact_lease lease);
bool tact_has_keyboard(const struct tact_frame *frame, tact_lease lease);
const uint32_t *tact_text(const struct tact_frame *frame, tact_context context, size_t *length);
bool tact_typed(const struct tact_frame *frame, tact_context context, uint32_t key);
size_t tact_to_utf8(const uint32_t *text, size_t length, char *buffer, size_t size);
enum tact_record_type {
    TACT_RECORD_KEY = 1,
    TACT_RECORD_TEXT,
    TACT_RECORD_BUTTON,
    TACT_RECORD_POINTER,
    TACT_RECORD_SCROLL,
    TACT_RECORD_TOUCH,
    TACT_RECORD_AXIS,
    TACT_RECORD_DEVICE_ADDED,
    TACT_RECORD_DEVICE_REMOVED,
    TACT_RECORD_GYRO,
    TACT_RECORD_ACCELEROMETER,
    TACT_RECORD_FINGER,
    TACT_RECORD_BATTERY,
    TACT_RECORD_SCAN
};
enum tact_phase {
    TACT_PHASE_PRESS = 1,
    TACT_PHASE_REPEAT,
    TACT_PHASE_RELEASE,
    TACT_PHASE_CANCEL,
    TACT_PHASE_MOVE
};
enum tact_modifier {
    TACT_MOD_SHIFT = 1 << 0,
    TACT_MOD_CTRL = 1 << 1,
    TACT_MOD_ALT = 1 << 2,
    TACT_MOD_SUPER = 1 << 3,
    TACT_MOD_ALTGR = 1 << 4,
    TACT_MOD_CAPS_LOCK = 1 << 5,
    TACT_MOD_NUM_LOCK = 1 << 6
};
enum tact_record_flags {
    TACT_RECORD_HOST = 1 << 0,
    TACT_RECORD_BLOCKED = 1 << 1
};
struct tact_record {
    uint64_t time_us;
    uint64_t target;
    uint64_t epoch;
    uint32_t device;
    uint16_t type;
    uint16_t phase;
    uint16_t kind;
    uint16_t player;
    uint16_t modifiers;
    uint16_t flags;
    uint32_t control;
    uint32_t keysym;
    uint32_t codepoint;
    uint32_t contact;
    float x, y;
    float dx, dy;
    float value;
    float z;
};
const struct tact_record *tact_next_record(const struct tact_frame *frame,
    const struct tact_record *after);
const struct tact_record *tact_next_lease_record(const struct tact_frame *frame, tact_lease lease,
    const struct tact_record *after);
int tact_scan_text(const struct tact_frame *frame, const struct tact_record *scan, char *buffer,
    size_t size);
struct tact_field {
    uint32_t *text;
    size_t capacity;
    size_t length;
    size_t cursor;
    size_t progress[2];
    size_t reserved[2];
};
enum tact_edit_result {
    TACT_EDIT_CHANGED = 1 << 0,
    TACT_EDIT_ENTER = 1 << 1,
    TACT_EDIT_ESCAPE = 1 << 2,
    TACT_EDIT_FULL = 1 << 3
};
uint32_t tact_edit(const struct tact_frame *frame, tact_lease lease, struct tact_field *field);
uint32_t tact_field_insert(struct tact_field *field, const char *text);
uint32_t tact_field_erase(struct tact_field *field, size_t count);
enum tact_command_flags {
    TACT_COMMAND_FOLDED = 1 << 0,
    TACT_COMMAND_REPEATED = 1 << 1,
    TACT_COMMAND_PREDICTED = 1 << 2
};
struct tact_slot {
    float value;
    uint32_t presses;
    uint32_t releases;
    uint32_t cancels;
    uint16_t down;
    uint8_t held;
    uint8_t press_time;
};
struct tact_command {
    uint64_t tick;
    uint32_t sequence;
    uint32_t fingerprint;
    uint32_t flags;
    float view[4];
    struct tact_pointer pointer;
    struct tact_slot slots[TACT_SLOTS];
    uint32_t delta_slots, level_slots;
    uint32_t reserved[13];
};
int tact_set_tick_rate(struct tact *tact, uint32_t numerator, uint32_t denominator);
bool tact_next_tick(struct tact *tact);
float tact_tick_fraction(const struct tact *tact);
uint64_t tact_tick_start_us(const struct tact *tact);
void tact_set_backlog_limit(struct tact *tact, uint32_t limit_ms);
void tact_begin_tick(struct tact *tact);
void tact_set_paused(struct tact *tact, bool paused);
int tact_set_view(struct tact *tact, tact_context context, const float quaternion[4]);
struct tact_command tact_command(struct tact *tact, tact_context context);
bool tact_command_held(const struct tact_command *command, const struct tact_map *map,
    const char *action);
bool tact_command_pressed(const struct tact_command *command, const struct tact_map *map,
    const char *action);
bool tact_command_released(const struct tact_command *command, const struct tact_map *map,
    const char *action);
bool tact_command_cancelled(const struct tact_command *command, const struct tact_map *map,
    const char *action);
float tact_command_axis(const struct tact_command *command, const struct tact_map *map,
    const char *action);
struct tact_vector tact_command_vector(const struct tact_command *command,
    const struct tact_map *map, const char *x_action,
    const char *y_action);
struct tact_action_state tact_command_action(const struct tact_command *command,
    const struct tact_map *map, const char *action);
float tact_command_press_time(const struct tact_command *command, const struct tact_map *map,
    const char *action);
#define TACT_COMMAND_MAX_BYTES 1024
int tact_command_encode(const struct tact_command *command, void *buffer, size_t size);
int tact_command_decode(struct tact_command *command, const void *buffer, size_t size);
struct tact_queue *tact_queue_create(const struct tact_map *map, uint64_t first_tick);
void tact_queue_destroy(struct tact_queue *queue);
#define TACT_QUEUE_WINDOW 256
int tact_queue_push(struct tact_queue *queue, const struct tact_command *command);
int tact_queue_resync(struct tact_queue *queue, const struct tact_command *command);
bool tact_queue_ready(const struct tact_queue *queue);
struct tact_command tact_queue_pop(struct tact_queue *queue);
int tact_queue_depth(const struct tact_queue *queue);
int tact_queue_set_depth(struct tact_queue *queue, uint32_t ticks);
struct tact_command tact_command_make(const struct tact_map *map, uint64_t tick);
int tact_command_set_axis(struct tact_command *command, const struct tact_map *map,
    const char *action, float value);
int tact_command_set_action(struct tact_command *command, const struct tact_map *map,
    const char *action, const struct tact_action_state *state);
bool tact_command_equal(const struct tact_command *a, const struct tact_command *b);
struct tact_command tact_command_predict(const struct tact_command *last,
    const struct tact_map *map);
#define TACT_HISTORY_WINDOW 128
struct tact_history *tact_history_create(const struct tact_map *map, uint64_t first_tick);
void tact_history_destroy(struct tact_history *history);
int tact_history_add(struct tact_history *history, const struct tact_command *command);
int tact_history_get(struct tact_history *history, uint64_t tick, struct tact_command *command);
bool tact_history_rollback(struct tact_history *history, uint64_t *tick);
uint64_t tact_history_first_missing(const struct tact_history *history);
#define TACT_WIDE_PARTS 8
#define TACT_WIDE_MAX_BYTES 8192
struct tact_wide_command {
    struct tact_command parts[TACT_WIDE_PARTS];
};
void tact_wide_get(struct tact *tact, tact_context context, struct tact_wide_command *command);
struct tact_action_state tact_wide_action(const struct tact_wide_command *command,
    const struct tact_map *map, const char *action);
float tact_wide_press_time(const struct tact_wide_command *command, const struct tact_map *map,
    const char *action);
int tact_wide_set_axis(struct tact_wide_command *command, const struct tact_map *map,
    const char *action, float value);
int tact_wide_set_action(struct tact_wide_command *command, const struct tact_map *map,
    const char *action, const struct tact_action_state *state);
bool tact_wide_equal(const struct tact_wide_command *a, const struct tact_wide_command *b);
void tact_wide_predict(const struct tact_wide_command *last, const struct tact_map *map,
    struct tact_wide_command *next);
int tact_wide_encode(const struct tact_wide_command *command, void *buffer, size_t size);
int tact_wide_decode(struct tact_wide_command *command, const void *buffer, size_t size);
int tact_queue_push_wide(struct tact_queue *queue, const struct tact_wide_command *command);
int tact_queue_resync_wide(struct tact_queue *queue, const struct tact_wide_command *command);
void tact_queue_pop_wide(struct tact_queue *queue, struct tact_wide_command *command);
int tact_history_add_wide(struct tact_history *history, const struct tact_wide_command *command);
int tact_history_get_wide(struct tact_history *history, uint64_t tick,
    struct tact_wide_command *command);
enum tact_device_kind {
    TACT_DEVICE_NONE,
    TACT_DEVICE_KEYBOARD,
    TACT_DEVICE_MOUSE,
    TACT_DEVICE_TOUCHPAD,
    TACT_DEVICE_TOUCHSCREEN,
    TACT_DEVICE_TABLET,
    TACT_DEVICE_PAD,
    TACT_DEVICE_JOYSTICK,
    TACT_DEVICE_OTHER
};
enum tact_device_flags {
    TACT_DEVICE_VIRTUAL = 1 << 0,
    TACT_DEVICE_RUMBLES = 1 << 1,
    TACT_DEVICE_HAS_GYRO = 1 << 2,
    TACT_DEVICE_HAS_ACCELEROMETER = 1 << 3,
    TACT_DEVICE_HAS_TOUCHPAD = 1 << 4,
    TACT_DEVICE_HAS_LIGHT = 1 << 5,
    TACT_DEVICE_HAS_PLAYER_LIGHTS = 1 << 6,
    TACT_DEVICE_HAS_BATTERY = 1 << 7,
    TACT_DEVICE_CHARGING = 1 << 8,
    TACT_DEVICE_HAS_PEN = 1 << 9,
    TACT_DEVICE_AUTOCENTRES = 1 << 10,
    TACT_DEVICE_IS_WHEEL = 1 << 11,
    TACT_DEVICE_IS_GUN = 1 << 12,
    TACT_DEVICE_IS_SCANNER = 1 << 13
};
struct tact_device {
    uint32_t id;
    uint32_t kind;
    uint32_t player;
    uint32_t flags;
    uint16_t bus, vendor, product, version;
    char name[128];
    uint32_t battery;
    uint32_t forces;
    uint32_t key;
    uint32_t reserved;
};
const struct tact_device *tact_device(const struct tact *tact, size_t index);
const struct tact_device *tact_device_by_id(const struct tact *tact, uint32_t id);
const char *tact_device_kind_name(enum tact_device_kind kind);
enum tact_device_kind tact_last_used(const struct tact_frame *frame);
enum tact_device_kind tact_context_last_used(const struct tact_frame *frame, tact_context context);
uint32_t tact_context_last_device(const struct tact_frame *frame, tact_context context);
uint32_t tact_pressed_by(const struct tact_frame *frame, tact_context context, const char *action);
int tact_assign_device(struct tact *tact, uint32_t device, uint32_t player);
int tact_claim_device(struct tact *tact, uint32_t device, uint32_t player);
void tact_clear_claims(struct tact *tact);
enum tact_player_flags {
    TACT_PLAYER_HAS_DEVICE = 1 << 0,
    TACT_PLAYER_LOST_DEVICE = 1 << 1,
    TACT_PLAYER_REGAINED_DEVICE = 1 << 2,
    TACT_PLAYER_MISSING_DEVICE = 1 << 3
};
uint32_t tact_player_state(const struct tact_frame *frame, uint32_t player);
#define TACT_LIGHT_DEFAULT 0x1000000
int tact_set_light(struct tact *tact, uint32_t player, uint32_t colour);
int tact_rumble_device(struct tact *tact, uint32_t device, float strong, float weak, uint32_t ms);
int tact_rumble_player(struct tact *tact, uint32_t player, float strong, float weak, uint32_t ms);
enum tact_force_type {
    TACT_FORCE_NONE,
    TACT_FORCE_CONSTANT,
    TACT_FORCE_SPRING,
    TACT_FORCE_DAMPER,
    TACT_FORCE_SINE,
    TACT_FORCE_SQUARE,
    TACT_FORCE_TRIANGLE,
    TACT_FORCE_SAW_UP,
    TACT_FORCE_SAW_DOWN
};
struct tact_force {
    uint32_t type;
    uint32_t ms;
    float strength;
    float centre;
    float dead_band;
    uint32_t period_ms;
    uint32_t reserved[6];
};
int tact_play_force(struct tact *tact, uint32_t device, uint32_t slot,
    const struct tact_force *force);
int tact_set_autocentre(struct tact *tact, uint32_t device, float strength);
enum tact_listen_flags {
    TACT_LISTEN_CHORDS = 1 << 0,
    TACT_LISTEN_MOTION = 1 << 1,
    TACT_LISTEN_ESCAPE = 1 << 2,
    TACT_LISTEN_PARTS = 1 << 3,
    TACT_LISTEN_MODELS = 1 << 4,
    TACT_LISTEN_OWN_DEVICES = 1 << 5
};
enum tact_listen_state { TACT_LISTEN_WAITING, TACT_LISTEN_HEARD, TACT_LISTEN_CANCELLED };
#define TACT_BINDING_SIZE 256
tact_lease tact_listen(struct tact *tact, uint32_t player, uint32_t flags);
struct tact_listen_options {
    uint32_t flags;
    uint32_t player;
    uint32_t timeout_ms;
    uint32_t cancel;
    uint32_t reserved[4];
};
tact_lease tact_listen_with(struct tact *tact, const struct tact_listen_options *options);
enum tact_listen_state tact_heard(const struct tact_frame *frame, tact_lease listener,
    char binding[TACT_BINDING_SIZE]);
int tact_label(const struct tact *tact, const char *binding, char *buffer, size_t size);
enum tact_prompt_flags {
    TACT_PROMPT_POSITIVE = 1 << 0,
    TACT_PROMPT_NEGATIVE = 1 << 1
};
struct tact_prompt {
    char label[TACT_BINDING_SIZE];
    char glyph[TACT_BINDING_SIZE];
    char binding[TACT_BINDING_SIZE];
    uint32_t device;
    uint32_t reserved[7];
};
int tact_action_prompt(const struct tact *tact, tact_context context, const struct tact_map *map,
    const char *action, uint32_t flags, struct tact_prompt *prompt);
enum tact_rebind_flags {
    TACT_REBIND_NEGATIVE = 1 << 0,
    TACT_REBIND_CHORDS = 1 << 1
};
struct tact_rebind_options {
    uint32_t flags;
    uint32_t timeout_ms;
    uint32_t cancel;
    uint32_t reserved[5];
};
enum tact_rebind_state {
    TACT_REBIND_LISTENING,
    TACT_REBIND_CONFLICT,
    TACT_REBIND_DONE,
    TACT_REBIND_CANCELLED,
    TACT_REBIND_FAILED
};
enum tact_rebind_answer {
    TACT_REBIND_CANCEL,
    TACT_REBIND_SWAP,
    TACT_REBIND_KEEP_BOTH
};
struct tact_rebinding *tact_rebind_begin(struct tact *tact, tact_context context,
    struct tact_map *map, const char *action,
    const struct tact_rebind_options *options);
enum tact_rebind_state tact_rebind_update(struct tact_rebinding *rebinding,
    const struct tact_frame *frame);
const char *tact_rebind_binding(const struct tact_rebinding *rebinding);
const char *tact_rebind_conflict(const struct tact_rebinding *rebinding);
enum tact_rebind_state tact_rebind_resolve(struct tact_rebinding *rebinding,
    enum tact_rebind_answer answer);
void tact_rebind_end(struct tact_rebinding *rebinding);
int tact_pin_seat(struct tact *tact, bool pinned);
int tact_hand_seat_to_pid(struct tact *tact, int32_t pid);
int tact_hand_seat_to_client(struct tact *tact, uint32_t client);
uint32_t tact_client_id(const struct tact *tact);
tact_lease tact_reserve(struct tact *tact, const char *chord, uint32_t hold_ms);
enum tact_reserve_flags {
    TACT_RESERVE_PASS_TAPS = 1 << 0
};
struct tact_reserve_options {
    uint32_t flags;
    uint32_t hold_ms;
    uint32_t player;
    uint32_t reserved[5];
};
tact_lease tact_reserve_with(struct tact *tact, const char *chord,
    const struct tact_reserve_options *options);
uint32_t tact_reserved(const struct tact_frame *frame, tact_lease reservation);
struct tact_firing {
    tact_lease reservation;
    uint64_t time_us;
    uint32_t device;
    uint32_t player;
    uint32_t device_flags;
    uint32_t reserved[3];
};
const struct tact_firing *tact_reserved_firing(const struct tact_frame *frame, size_t index);
bool tact_reserved_gap(const struct tact_frame *frame, uint64_t *from_us, uint64_t *until_us);
int tact_daemon_status(char **json);
enum tact_virtual_flags {
    TACT_VIRTUAL_OWN_TEXT = 1 << 0
};
struct tact_virtual_options {
    const char *name;
    const char *port;
    const char *serial;
    uint32_t flags;
    uint32_t player;
    uint16_t vendor, product;
    uint32_t device_flags;
    uint32_t forces;
    uint32_t reserved[5];
};
int tact_virtual_add(struct tact *tact, enum tact_device_kind kind,
    const struct tact_virtual_options *options);
int tact_virtual_remove(struct tact *tact, int device);
int tact_virtual_control(struct tact *tact, int device, uint32_t control, float value);
int tact_virtual_motion(struct tact *tact, int device, float dx, float dy);
int tact_virtual_scroll(struct tact *tact, int device, float wheel, float hwheel);
int tact_virtual_text(struct tact *tact, int device, const char *text);
int tact_virtual_position(struct tact *tact, int device, float x, float y);
int tact_virtual_touch(struct tact *tact, int device, uint32_t finger, enum tact_phase phase,
    float x, float y);
int tact_virtual_sensors(struct tact *tact, int device, const float gyro[3],
    const float accelerometer[3], uint32_t interval_us);
int tact_virtual_finger(struct tact *tact, int device, uint32_t finger, enum tact_phase phase,
    float x, float y);
int tact_virtual_battery(struct tact *tact, int device, uint32_t percent, bool charging);
struct tact_local_options {
    const char *layout;
    const char *variant;
    uint32_t reserved[8];
};
struct tact *tact_local_create(const struct tact_local_options *options);
int tact_local_advance(struct tact *tact, uint64_t elapsed_us);
int tact_local_advance_to(struct tact *tact, uint64_t time_us);
int tact_local_move_pointer(struct tact *tact, int device, float x, float y, float dx, float dy);
uint32_t tact_local_captures(struct tact *tact);
struct tact_rumble {
    int device;
    float strong, weak;
    uint32_t ms;
    uint32_t reserved[4];
};
bool tact_local_next_rumble(struct tact *tact, struct tact_rumble *rumble);
struct tact_light {
    int device;
    uint32_t player;
    uint32_t colour;
    uint32_t reserved[5];
};
bool tact_local_next_light(struct tact *tact, struct tact_light *light);
struct tact_force_change {
    int device;
    uint32_t slot;
    struct tact_force force;
    uint32_t reserved[2];
};
bool tact_local_next_force(struct tact *tact, struct tact_force_change *change);
bool tact_local_wants_sensors(struct tact *tact);
"""
