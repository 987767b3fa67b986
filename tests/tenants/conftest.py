"""A file's tests share an instance, and each gets a tenant of its own in it."""

import itertools

import pytest

from harness.tenant import create_tenant

numbers = itertools.count(1)


@pytest.fixture(scope="module")
def instance(make_module_instance):
    return make_module_instance()


@pytest.fixture
def make_tenant(instance):
    return lambda *flags: create_tenant(instance, f"team{next(numbers)}", *flags)


@pytest.fixture
def tenant(make_tenant):
    return make_tenant()
