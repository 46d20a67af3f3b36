/* An intrusive, circular, doubly linked list. A head and a link are the same struct. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "common/util.h"

/* A head needs list_init(). A link that is all zeros is in no list. */
struct list {
	struct list *previous, *next;
};

static inline void list_init(struct list *head)
{
	head->previous = head->next = head;
}

static inline bool list_is_empty(const struct list *head)
{
	return head->next == head;
}

static inline bool list_is_linked(const struct list *link)
{
	return link->next;
}

/* Inserts a link after another link, or after the head to make it the first. */
static inline void list_insert_after(struct list *place, struct list *link)
{
	*link = (struct list){ .previous = place, .next = place->next };
	place->next->previous = link;
	place->next = link;
}

static inline void list_append(struct list *head, struct list *link)
{
	list_insert_after(head->previous, link);
}

/* Does nothing to a link that is in no list. */
static inline void list_remove(struct list *link)
{
	if (!list_is_linked(link))
		return;
	link->previous->next = link->next;
	link->next->previous = link->previous;
	*link = (struct list){ 0 };
}

static inline void list_move_to_front(struct list *head, struct list *link)
{
	if (LIKELY(head->next == link))
		return;
	list_remove(link);
	list_insert_after(head, link);
}

/* Puts a link at the front of the list or takes it out, unless that is already so. */
static inline void list_set_member(struct list *head, struct list *link, bool member)
{
	if (!member)
		list_remove(link);
	else if (!list_is_linked(link))
		list_insert_after(head, link);
}

static inline void *list_item_or_null(const struct list *head, struct list *link, size_t offset)
{
	return link == head ? NULL : (char *)link - offset;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names to declare

/* The first item, or NULL. "member" is the item's link. */
#define LIST_FIRST_ITEM(head, type, member) \
	((type *)list_item_or_null(head, (head)->next, offsetof(type, member)))

#define LIST_NEXT_ITEM(head, item, type, member) \
	((type *)list_item_or_null(head, (item)->member.next, offsetof(type, member)))

/* Declares "item" and walks the list. The body must not remove the item. */
#define LIST_FOR_EACH(type, item, head, member)                      \
	for (type *item = LIST_FIRST_ITEM(head, type, member); item; \
	     item = LIST_NEXT_ITEM(head, item, type, member))

/* The same, but the body may remove and free the item, though no other. */
#define LIST_FOR_EACH_SAFE(type, item, head, member)                                 \
	for (type *item = LIST_FIRST_ITEM(head, type, member), *item##_next;         \
	     item && (item##_next = LIST_NEXT_ITEM(head, item, type, member), true); \
	     item = item##_next)

// NOLINTEND(bugprone-macro-parentheses)
