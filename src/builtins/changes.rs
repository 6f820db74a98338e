//! The reference for the six names that change a value in place. They are syntax, so they have no declaration.

pub const TOPIC: &str = "Changing a list, set or map";

/// Each name, with its heading and its doc comment.
pub const PAGES: [(&str, &str, &str); 6] = [
    (
        "push",
        "xs.push(item)",
        "Adds an item at the end of a list.\n> let xs = [1]; xs.push(2); xs\n[1, 2]",
    ),
    (
        "pop",
        "xs.pop(index?)",
        "Takes out and gives the last item of a list or set, or a list's item at an index. A map gives `[key, value]`.\n\
         > let xs = [5, 6, 7]; [xs.pop(), xs.pop(1), xs]\n[7, 5, [6]]",
    ),
    (
        "pop_front",
        "xs.pop_front()",
        "Takes out and gives the first item of a list, set or map, in constant time.\n\
         > let queue = [5, 6]; [queue.pop_front(), queue]\n[5, [6]]",
    ),
    (
        "insert",
        "xs.insert(index, item)",
        "Puts an item into a list so that it is then `xs[index]`, or a key and its value into a map.\n\
         > let xs = [5, 6]; xs.insert(1, 4); xs.insert(-1, 7); xs\n[4, 5, 6, 7]",
    ),
    (
        "add",
        "s.add(member)",
        "Adds a member to a set.\n> let s = set(); s.add(1); s.add(1); s\n{1}",
    ),
    (
        "remove",
        "xs.remove(item)",
        "Takes out a list's first such item, a set's member, or a map's key, whose value it gives. It must be there.\n\
         > let xs = [5, 6, 5]; xs.remove(5); xs\n[6, 5]",
    ),
];
