/* The words of the generated events. Skewed lists have their commonest word first. */
#pragma once

static const char *const services[] = {
    "gateway",   "auth",      "checkout", "search",    "catalog", "cart",    "payments",
    "billing",   "inventory", "shipping", "profile",   "notify",  "reviews", "recommend",
    "analytics", "media",     "pricing",  "scheduler", "fraud",   "support",
};

static const char *const resources[] = {
    "orders",   "users",    "sessions", "products",  "carts",
    "payments", "invoices", "accounts", "shipments", "reviews",
};

static const char *const actions[] = {
    "list",   "get",     "create",  "update", "delete",  "search",   "count",
    "export", "import",  "history", "status", "summary", "validate", "refresh",
    "cancel", "archive", "restore", "sync",   "preview", "batch",
};

static const char *const regions[] = {"us-east-1", "eu-west-1", "ap-south-1"};

/*
 * In a message, each of these stands for something drawn at random:
 *
 *   %d  a number up to 12       %a  an IP address     %r  a resource
 *   %n  a number below 100      %j  a job id          %u  the event's user
 *   %N  a number below 10,000   %o  an order id
 */
static const char *const messages[] = {
    "request completed, sent %n records",
    "job %j finished step %d of 12",
    "accepted connection from %a on listener %d",
    "order %o was updated by user %u",
    "cache miss for %r, loaded %n entries from the database",
    "retrying call to the %r backend, attempt %d",
    "published %n messages to the %r queue",
    "slow query on table %r scanned %N rows",
};

static const char timeout_message[] = "upstream timeout after %N ms while calling %a";
static const char rare_message[] = "authorization failed for user %u from %a";
