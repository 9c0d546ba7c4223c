/* Quick paths for the list and integer operations in which compiled rules spend most of their time.
 *
 * setup.py puts this between mypyc's run-time library and the C that mypyc writes. Each macro that is named after a
 * function handles the common case in place and otherwise calls that function, so the engine does the same with or
 * without this file. mypyc passes only variables and constants, so a macro may use an argument twice.
 *
 * The names are mypyc's own, so run `make test-compiled` before changing the mypy version in pyproject.toml.
 */
#if defined(__GNUC__) && !defined(Py_GIL_DISABLED) && !defined(PYPY_VERSION) && !defined(QUICK_INLINE)

#define QUICK_INLINE static inline __attribute__((always_inline))
#define QUICK_APART static __attribute__((noinline))
#define USUALLY(test) __builtin_expect(!!(test), 1)

/* Integers. mypyc holds a small one doubled, in a machine word; an odd word points to a big one. */

/* The number that a word stands for. A negative or a big one comes out beyond the size of any list. */
QUICK_INLINE size_t quick_index(size_t word) { return word >> 1 | word << (8 * sizeof word - 1); }

/* Cards and moves are boxed once, and then shared. */
#define LEAST_SHARED (-8)
#define SHARED_COUNT 32768
static PyObject *quick_shared[SHARED_COUNT];

QUICK_APART PyObject *quick_box_anew(CPyTagged word, size_t index) {
    PyObject *boxed = CPyTagged_StealAsObject(word);
    if (index < SHARED_COUNT) quick_shared[index] = Py_NewRef(boxed);
    return boxed;
}

QUICK_INLINE PyObject *quick_box(CPyTagged word) {
    size_t index = quick_index(word - 2 * LEAST_SHARED);
    if (USUALLY(index < SHARED_COUNT && quick_shared[index])) return Py_NewRef(quick_shared[index]);
    return quick_box_anew(word, index);
}

#define IS_SHARED(number) USUALLY((uint64_t)(number) - LEAST_SHARED < SHARED_COUNT)
#define CPyTagged_StealAsObject(word) quick_box(word)
#define PyLong_FromLongLong(number) (IS_SHARED(number) ? quick_box((CPyTagged)(number) << 1) : PyLong_FromLongLong(number))

/* Unboxing has no branch on the sign, which the processor cannot predict in a game of chance. */
#if PY_VERSION_HEX >= 0x030C0000
#define IS_ONE_DIGIT(boxed) USUALLY(PyUnstable_Long_IsCompact((PyLongObject *)(boxed)))
#define ONE_DIGIT(boxed) PyUnstable_Long_CompactValue((PyLongObject *)(boxed))
#else
#define IS_ONE_DIGIT(boxed) USUALLY((size_t)(Py_SIZE(boxed) + 1) < 3)
#define ONE_DIGIT(boxed) (Py_SIZE(boxed) * (Py_ssize_t)((PyLongObject *)(boxed))->ob_digit[0])
#endif

QUICK_APART CPyTagged quick_unbox_big(PyObject *boxed) { return CPyTagged_FromObject(boxed); }

#define CPyTagged_FromObject(boxed) (IS_ONE_DIGIT(boxed) ? (CPyTagged)ONE_DIGIT(boxed) << 1 : quick_unbox_big(boxed))
#define CPyTagged_BorrowFromObject(boxed) \
    (IS_ONE_DIGIT(boxed) ? (CPyTagged)ONE_DIGIT(boxed) << 1 : CPyTagged_BorrowFromObject(boxed))
#define CPyLong_AsInt64(boxed) \
    (USUALLY(PyLong_Check(boxed)) && IS_ONE_DIGIT(boxed) ? (int64_t)ONE_DIGIT(boxed) : CPyLong_AsInt64(boxed))

/* Lists. Ours are short, so they get room to grow at once, and do not shrink card by card. */

#define LIST_ROOM(list) ((PyListObject *)(list))->allocated
#define LIST_ITEMS(list) ((PyListObject *)(list))->ob_item
#define LEAST_ROOM 8

QUICK_APART PyObject *quick_new_list(Py_ssize_t size) {
    PyObject *list = PyList_New(size > 0 && size < LEAST_ROOM ? LEAST_ROOM : size);
    if (list) Py_SET_SIZE(list, size);
    return list;
}

QUICK_INLINE int quick_push(PyObject *list, PyObject *item) {
    Py_ssize_t size = Py_SIZE(list);
    LIST_ITEMS(list)[size] = Py_NewRef(item);
    Py_SET_SIZE(list, size + 1);
    return 0;
}

QUICK_APART int quick_grow_and_push(PyObject *list, PyObject *item) {
    Py_ssize_t size = Py_SIZE(list), room = LEAST_ROOM * (size ? 4 : 2);
    if (size != LIST_ROOM(list) || size >= room) return PyList_Append(list, item);
    PyObject **items = PyMem_Realloc(LIST_ITEMS(list), room * sizeof *items);
    if (!items) return PyList_Append(list, item);
    LIST_ITEMS(list) = items;
    LIST_ROOM(list) = room;
    return quick_push(list, item);
}

QUICK_INLINE PyObject *quick_pop(PyObject *list) {
    Py_SET_SIZE(list, Py_SIZE(list) - 1);
    return LIST_ITEMS(list)[Py_SIZE(list)];
}

QUICK_INLINE bool quick_replace(PyObject **place, PyObject *item) {
    PyObject *old = *place;
    *place = item;
    Py_DECREF(old);
    return true;
}

#define PyList_New(size) quick_new_list(size)
#define PyList_Append(list, item) \
    (USUALLY(Py_SIZE(list) < LIST_ROOM(list)) ? quick_push(list, item) : quick_grow_and_push(list, item))
#define CPyList_PopLast(list) (USUALLY(Py_SIZE(list) > 0) ? quick_pop(list) : CPyList_PopLast(list))

#define LIST_HOLDS(list, at) USUALLY((uint64_t)(at) < (uint64_t)Py_SIZE(list))
#define LIST_GET(list, at, otherwise) (LIST_HOLDS(list, at) ? Py_NewRef(LIST_ITEMS(list)[at]) : otherwise)
#define LIST_BORROW(list, at, otherwise) (LIST_HOLDS(list, at) ? LIST_ITEMS(list)[at] : otherwise)
#define LIST_SET(list, at, item, otherwise) (LIST_HOLDS(list, at) ? quick_replace(LIST_ITEMS(list) + (at), item) : otherwise)

#define CPyList_GetItem(list, i) LIST_GET(list, quick_index(i), CPyList_GetItem(list, i))
#define CPyList_GetItemShort(list, i) LIST_GET(list, quick_index(i), CPyList_GetItemShort(list, i))
#define CPyList_GetItemInt64(list, i) LIST_GET(list, i, CPyList_GetItemInt64(list, i))
#define CPyList_GetItemBorrow(list, i) LIST_BORROW(list, quick_index(i), CPyList_GetItemBorrow(list, i))
#define CPyList_GetItemInt64Borrow(list, i) LIST_BORROW(list, i, CPyList_GetItemInt64Borrow(list, i))
#define CPyList_SetItem(list, i, item) LIST_SET(list, quick_index(i), item, CPyList_SetItem(list, i, item))
#define CPyList_SetItemInt64(list, i, item) LIST_SET(list, i, item, CPyList_SetItemInt64(list, i, item))

/* Byte arrays, into which observations are written. */

#define BYTE_FITS(bytes, i, byte) \
    USUALLY(PyByteArray_CheckExact(bytes) && quick_index(i) < (size_t)Py_SIZE(bytes) && quick_index(byte) < 256)
#define CPyByteArray_SetItem(bytes, i, byte) \
    (BYTE_FITS(bytes, i, byte) ? (((PyByteArrayObject *)(bytes))->ob_start[(i) >> 1] = (char)((byte) >> 1), true) \
                               : CPyByteArray_SetItem(bytes, i, byte))

#endif
