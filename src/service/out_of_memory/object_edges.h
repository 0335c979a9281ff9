// object_edges.h: an object of the running VM in the terms of an ObjectGraph. Every thread must be stopped.
#pragma once

#include "model/object.h"
#include "service/analysis/object_graph.h"

// The type suits every object of that class or, for a mirror, only this one.
uint32_t add_type_of_object(ObjectGraph *graph, Object *object);

// Visits what the object keeps alive, with the labels of that type. Of an array, only so many elements.
typedef void (*EdgeVisitor)(void *context, Object *target, uint16_t label);
void object_visit_edges(Object *object, int32_t element_limit, EdgeVisitor visit, void *context);
