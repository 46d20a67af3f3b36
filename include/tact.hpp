/* SPDX-License-Identifier: MIT */
#ifndef TACT_HPP
#define TACT_HPP

/*
 * tact for C++17: handles that free what they own, and ranges. Each handle converts to the C type
 * that it wraps, so every call of <tact.h> takes it. Nothing here throws. A handle that could not be
 * made is false, and the cause is where the C call leaves it.
 *
 * The namespace is tactpp, because "tact" is the name of a struct.
 */

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <utility>

#include <tact.h>
#if __has_include(<tact-local.h>)
#include <tact-local.h>
#endif
#if __has_include(<tact-sdl.h>)
#include <tact-sdl.h>
#endif
#if __has_include(<tact-glfw.h>)
#include <tact-glfw.h>
#endif

namespace tactpp
{

/* ---- Owners ---------------------------------------------------------------------------------- */

/* Owns a pointer from the C library. It can be moved, and not copied. */
template <typename T, void (*destroy)(T *)> class handle
{
public:
	handle() noexcept = default;
	explicit handle(T *owned) noexcept : pointer_(owned) {}

	operator T *() const &noexcept { return pointer_.get(); }
	operator T *() const && = delete; /* a temporary's pointer would dangle */
	explicit operator bool() const noexcept { return pointer_ != nullptr; }
	[[nodiscard]] T *get() const noexcept { return pointer_.get(); }
	[[nodiscard]] T *release() noexcept { return pointer_.release(); }
	void reset() noexcept { pointer_.reset(); }

private:
	struct deleter {
		void operator()(T *owned) const noexcept { destroy(owned); }
	};

	std::unique_ptr<T, deleter> pointer_;
};

/* Owns a context or a lease. Its connection must outlive it, so declare it after that. */
template <typename Id, void (*end)(::tact *, Id)> class scoped
{
public:
	scoped() noexcept = default;
	scoped(::tact *owner, Id id) noexcept : owner_(owner), id_(id) {}
	scoped(scoped &&other) noexcept : owner_(other.owner_), id_(other.release()) {}
	scoped(const scoped &) = delete;
	~scoped() { reset(); }

	scoped &operator=(const scoped &) = delete;
	scoped &operator=(scoped &&other) noexcept
	{
		if (this != &other) {
			reset();
			owner_ = other.owner_;
			id_ = other.release();
		}
		return *this;
	}

	operator Id() const &noexcept { return id_; }
	operator Id() const && = delete; /* a temporary would end it at once */
	explicit operator bool() const noexcept { return id_.id != 0; }
	[[nodiscard]] Id get() const noexcept { return id_; }
	[[nodiscard]] Id release() noexcept { return std::exchange(id_, Id{}); }

	void reset() noexcept
	{
		if (id_.id)
			end(owner_, release());
	}

private:
	::tact *owner_ = nullptr;
	Id id_{};
};

using map = handle<tact_map, tact_map_destroy>;
using connection = handle<::tact, tact_disconnect>;
using retained_frame = handle<tact_frame, tact_frame_release>;
using queue = handle<tact_queue, tact_queue_destroy>;
using history = handle<tact_history, tact_history_destroy>;
using rebinding = handle<tact_rebinding, tact_rebind_end>;
using context = scoped<tact_context, tact_detach>;
using lease = scoped<tact_lease, tact_release>;
#ifdef TACT_SDL_H
using sdl_host = handle<tact_sdl, tact_sdl_close>;
#endif
#ifdef TACT_GLFW_H
using glfw_host = handle<tact_glfw, tact_glfw_close>;
#endif

[[nodiscard]] inline context attach(::tact *input, const tact_map *actions,
				    const tact_context_options &options = {}) noexcept
{
	return { input, tact_attach(input, actions, &options) };
}

[[nodiscard]] inline lease capture(::tact *input, std::uint32_t channels) noexcept
{
	return { input, tact_capture(input, channels) };
}

[[nodiscard]] inline lease begin_editing(::tact *input, std::uint64_t target) noexcept
{
	return { input, tact_begin_editing(input, target) };
}

/* ---- Ranges ---------------------------------------------------------------------------------- */

namespace detail
{

/*
 * A range over a cursor, which has next() to move to its next item, or return false, and item(). An
 * iterator has its own cursor, so a range can be walked many times.
 */
template <typename Item, typename Cursor> class range
{
public:
	class iterator
	{
	public:
		using iterator_category = std::input_iterator_tag;
		using value_type = Item;
		using difference_type = std::ptrdiff_t;
		using pointer = const Item *;
		using reference = const Item &;

		iterator() noexcept = default;
		explicit iterator(const Cursor &start) noexcept : cursor_(start) { ++*this; }

		reference operator*() const noexcept { return cursor_.item(); }
		pointer operator->() const noexcept { return &cursor_.item(); }
		bool operator==(const iterator &other) const noexcept
		{
			return place_ == other.place_;
		}
		bool operator!=(const iterator &other) const noexcept
		{
			return place_ != other.place_;
		}

		iterator &operator++() noexcept
		{
			place_ = cursor_.next() ? place_ + 1 : 0;
			return *this;
		}

		// NOLINTNEXTLINE(cert-dcl21-cpp): C++20's concepts refuse a const result
		iterator operator++(int) noexcept
		{
			iterator before = *this;

			++*this;
			return before;
		}

	private:
		Cursor cursor_{};
		std::size_t place_ = 0; /* from 1, and 0 at the end */
	};

	explicit range(const Cursor &start) noexcept : start_(start) {}

	[[nodiscard]] iterator begin() const noexcept { return iterator(start_); }
	[[nodiscard]] iterator end() const noexcept { return {}; }
	[[nodiscard]] bool empty() const noexcept { return begin() == end(); }

private:
	Cursor start_;
};

template <typename Item, typename Owner, const Item *(*at)(const Owner *, std::size_t)>
struct list_cursor {
	const Owner *owner;
	std::size_t index;
	const Item *current;

	bool next() noexcept { return (current = at(owner, index++)) != nullptr; }
	[[nodiscard]] const Item &item() const noexcept { return *current; }
};

template <typename Item, typename Owner, const Item *(*at)(const Owner *, std::size_t)>
range<Item, list_cursor<Item, Owner, at>> list(const Owner *owner) noexcept
{
	return range<Item, list_cursor<Item, Owner, at>>({ owner, 0, nullptr });
}

struct record_cursor {
	const tact_frame *frame;
	const tact_record *current;
	tact_lease keyboard;
	bool all;

	bool next() noexcept
	{
		current = all ? tact_next_record(frame, current) :
				tact_next_lease_record(frame, keyboard, current);
		return current != nullptr;
	}

	[[nodiscard]] const tact_record &item() const noexcept { return *current; }
};

struct edge_cursor {
	const tact_frame *frame;
	tact_context player;
	const char *action;
	tact_edge current;

	bool next() noexcept { return tact_next_edge(frame, player, action, &current); }
	[[nodiscard]] const tact_edge &item() const noexcept { return current; }
};

struct finger_cursor {
	const tact_frame *frame;
	tact_context player;
	std::size_t index;
	const tact_finger *current;

	bool next() noexcept
	{
		return (current = tact_touchpad_finger(frame, player, index++)) != nullptr;
	}
	[[nodiscard]] const tact_finger &item() const noexcept { return *current; }
};

} // namespace detail

/* A range is valid for as long as its frame, and that of devices() until the next update. */

[[nodiscard]] inline auto records(const tact_frame *frame) noexcept
{
	return detail::range<tact_record, detail::record_cursor>({ frame, nullptr, {}, true });
}

/* Only those that were collected under this keyboard lease. */
[[nodiscard]] inline auto records(const tact_frame *frame, tact_lease keyboard) noexcept
{
	return detail::range<tact_record, detail::record_cursor>(
		{ frame, nullptr, keyboard, false });
}

/* The edges of one action, or of all. */
[[nodiscard]] inline auto edges(const tact_frame *frame, tact_context player,
				const char *action = nullptr) noexcept
{
	return detail::range<tact_edge, detail::edge_cursor>({ frame, player, action, {} });
}

[[nodiscard]] inline auto touchpad_fingers(const tact_frame *frame, tact_context player) noexcept
{
	return detail::range<tact_finger, detail::finger_cursor>({ frame, player, 0, nullptr });
}

[[nodiscard]] inline auto contacts(const tact_frame *frame) noexcept
{
	return detail::list<tact_contact_t, tact_frame, tact_contact>(frame);
}

[[nodiscard]] inline auto firings(const tact_frame *frame) noexcept
{
	return detail::list<tact_firing, tact_frame, tact_reserved_firing>(frame);
}

[[nodiscard]] inline auto devices(const ::tact *input) noexcept
{
	return detail::list<tact_device_t, ::tact, tact_device>(input);
}

} // namespace tactpp

#endif
