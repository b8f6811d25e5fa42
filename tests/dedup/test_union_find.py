"""Union-find with cannot-link constraints."""

from simapp.dedup.union_find import ConstrainedUnionFind


def test_a_constraint_holds_between_the_whole_sets_of_its_two_ends():
    sets = ConstrainedUnionFind(range(1, 7), cannot_link=[(2, 4)])
    sets.merge(1, 2)
    sets.merge(3, 4)
    sets.merge(5, 3)
    sets.merge(1, 5)
    assert sets.members == {1: [1, 2], 5: [5, 3, 4], 6: [6]}
    assert not sets.can_merge(1, 3)
    assert not sets.can_merge(3, 1)
    assert not sets.can_merge(3, 4)
    assert sets.can_merge(2, 6)
    assert sets.roots_by_size(2, 4) == (5, 1)
