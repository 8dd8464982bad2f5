//! The functions for tiles, contacts, paths on the grid, and grid movers. A cell is a vector of its column and row.

use super::builder::{Builder, functions};
use crate::entities::{self, ActionError};
use crate::state::{Contact, Sim};
use crate::systems::grid::{self, Grid, GridMovers, PlacedTile, Walls, cell_of, tiles_at};
use crate::systems::scripts::error::{Result, RhaiResult, ScriptError};
use crate::systems::scripts::host::{Host, in_game};
use crate::systems::scripts::values::{EntityRef, entity_list, entity_or_unit, from_field, from_variable};
use backlot_document::{CellRect, Collision, Document, Id};
use glam::{IVec2, Vec3};
use rhai::{Array, Dynamic, ImmutableString as Text, Map};

const MOST_LISTED: usize = 1_000_000;

pub(super) fn register(api: &mut Builder) {
    functions! { api, "Tiles":
        "tile_at(position)" "The name of the front tile at a point of the scene, or `\"\"`" => tile_at;
        "entity.is_on_tile(name)" "Whether any layer has such a tile where the entity is" => is_on_tile;
        "tile_layer()" "The scene's first tile layer, or `()`. `find` gives any other" =>
            || in_game(|host| Ok(entity_or_unit(grid::front_layers(&host.sim.world).pop())));
        "layer.tile(cell)" "The name of the tile, value or terrain in a cell, or `\"\"`" =>
            |layer: EntityRef, cell: Vec3| in_game(|host| Ok(name_in(&host.sim, layer_of(host, layer)?, cell_of(cell)?)));
        "layer.tile_data(cell)"
            "A map of its `name`, `id`, `solid`, `sensor` and `friction`, and of each of its components; or `()`" =>
            |layer: EntityRef, cell: Vec3| in_game(|host| Ok(data_in(&host.sim, layer_of(host, layer)?, cell_of(cell)?)));
        "layer.set_tile(cell, tile)" "Sets a cell to a tile, a value or a terrain, by its name or `id`. `\"\"` erases" =>
            |layer: EntityRef, cell: Vec3, tile: Text| fill_tiles(layer, cell, cell, tile);
        "layer.fill_tiles(from, to, tile)" "Sets all cells of a rectangle, both corners included" => fill_tiles;
        "layer.cells_with(tile)" "A list of the cells that are painted with such a tile, row by row" => cells_with;
        "layer.used_cells()" "The first and the last cell of the rectangle round its tiles, as a list; or `()`" => used_cells;
        "layer.cell_at(position)" "The cell at a point of the scene" =>
            |layer: EntityRef, position: Vec3| in_game(|host| Ok(vector(grid_of(host, layer)?.cell_at(host.vector(position)?))));
        "layer.cell_position(cell)" "The middle of a cell in the scene" =>
            |layer: EntityRef, cell: Vec3| in_game(|host| Ok(grid_of(host, layer)?.centre(cell_of(cell)?)));
        "layer.neighbours(cell, diagonals)" "A list of the 4, 6 or 8 cells round one. `diagonals` may be left out" =>
            |layer: EntityRef, cell: Vec3| neighbours(layer, cell, false), neighbours;
        "layer.is_solid(cell)" "Whether a solid tile of any layer, or a solid collider, is in the middle of a cell" => is_solid;
        "layer.grid_path(from, to, diagonals)"
            "Finds a shortest path round all that is solid (A*), as a list of the cells after the first; or `()`. `diagonals` \
             may be left out" =>
            |layer: EntityRef, from: Vec3, to: Vec3| grid_path(layer, from, to, false), grid_path;
    }
    functions! { api, "Contacts":
        "contact_point()" "Where the touch, shot or step that is being answered happened, or `()`" =>
            || of_contact(|_, contact| Some(Dynamic::from(contact.point)));
        "contact_normal()" "Its normal, which points from the other to this entity; or `()`" =>
            || of_contact(|_, contact| Some(Dynamic::from(contact.normal)));
        "contact_cell()" "Its cell, if it was with a tile layer; or `()`" =>
            || of_contact(|_, contact| Some(Dynamic::from(vector(contact.cell?.1))));
        "contact_layer()" "That tile layer, or `()`" =>
            || of_contact(|_, contact| Some(entity_or_unit(Some(contact.cell?.0))));
        "contact_tile()" "The name of the tile in that cell, or `\"\"`" => contact_tile;
        "contact_tile_data()" "What `tile_data` gives for that cell" =>
            || of_contact(|sim, contact| contact.cell.map(|(layer, cell)| data_in(sim, layer, cell)));
    }
    functions! { api, "Grid movers":
        "entity.cell()" "The cell that a grid mover is in or is stepping into. For any other entity, the first layer's cell there" =>
            cell;
        "entity.step(way)" "Begins a step about a way, such as `vec(1, 0)`. Gives whether it could" =>
            |mover: EntityRef, way: Vec3| on_mover(mover, |sim, id| grid::step_towards(sim, id, way.truncate()));
        "entity.walk_to(cell)" "Sends it along a path to a cell. Its parameter `arrived` then comes on, or it is Blocked" =>
            |mover: EntityRef, cell: Vec3| on_mover(mover, |sim, id| grid::walk_to(sim, id, cell_of(cell)?));
        "entity.put_in_cell(cell)" "Puts it there at once, whatever is in the way" =>
            |mover: EntityRef, cell: Vec3| on_mover(mover, |sim, id| grid::put_in_cell(sim, id, cell_of(cell)?));
        "entity.is_stepping()" "Whether it is between two cells, or on its way to one" =>
            |mover: EntityRef| on_mover(mover, |sim, id| Ok(grid::stepper_of(sim, id)?.is_moving()));
        "movers_in(cell)" "A list of the grid movers in a cell" =>
            |cell: Vec3| in_game(|host| Ok(entity_list(host.sim.get::<GridMovers>().in_cell(cell_of(cell)?))));
    }
}

fn vector(cell: IVec2) -> Vec3 {
    cell.as_vec2().extend(0.0)
}

fn cell_list(cells: impl IntoIterator<Item = IVec2>) -> Array {
    cells.into_iter().map(|cell| Dynamic::from(vector(cell))).collect()
}

fn grid_of(host: &Host, layer: EntityRef) -> Result<Grid> {
    Ok(Grid::of(&host.sim, host.id(layer)?)?)
}

/// The id of an entity that is a tile layer.
fn layer_of(host: &Host, layer: EntityRef) -> Result<Id> {
    grid_of(host, layer)?;
    Ok(layer.0)
}

fn on_mover<T>(
    mover: EntityRef,
    work: impl FnOnce(&mut Sim, Id) -> std::result::Result<T, ActionError>,
) -> RhaiResult<T> {
    in_game(|host| {
        let id = host.id(mover)?;
        Ok(work(&mut host.sim, id)?)
    })
}

fn name_in(sim: &Sim, layer: Id, cell: IVec2) -> String {
    let first = grid::tiles_in(&sim.world, layer, cell).next();
    first.map(|tile| tile.name()).unwrap_or_default()
}

fn data_in(sim: &Sim, layer: Id, cell: IVec2) -> Dynamic {
    let first = grid::tiles_in(&sim.world, layer, cell).next();
    first.map_or(Dynamic::UNIT, |tile| data_of(sim.world.assets(), tile).into())
}

fn data_of(assets: &Document, placed: PlacedTile) -> Map {
    let tile = placed.set.tile(placed.id);
    let mut data = Map::new();
    for (name, stored) in &tile.components {
        let value = match assets.registry().get(name) {
            Some(descriptor) => {
                let fields = descriptor.form.fields.iter().map(|field| {
                    let value = stored.get(&field.name).unwrap_or(&field.default);
                    (field.name.as_str().into(), from_field(&field.kind, value))
                });
                Dynamic::from_map(fields.collect())
            }
            None => from_variable(&serde_json::from_value(stored.clone()).unwrap_or_default()),
        };
        data.insert(name.into(), value);
    }
    data.insert("name".into(), placed.name().into());
    data.insert("id".into(), placed.pick().to_string().into());
    data.insert("solid".into(), tile.blocks().into());
    data.insert(
        "sensor".into(),
        (tile.collision != Collision::None && tile.senses()).into(),
    );
    data.insert("friction".into(), f64::from(tile.friction).into());
    data
}

fn tile_at(position: Vec3) -> RhaiResult<String> {
    in_game(|host| {
        let first = tiles_at(&host.sim, host.vector(position)?).next();
        Ok(first.map(|tile| tile.name()).unwrap_or_default())
    })
}

fn is_on_tile(entity: EntityRef, name: Text) -> RhaiResult<bool> {
    in_game(|host| {
        let position = grid::position_of(&host.sim, host.id(entity)?);
        Ok(tiles_at(&host.sim, position).any(|tile| tile.is(&name)))
    })
}

fn fill_tiles(layer: EntityRef, from: Vec3, to: Vec3, tile: Text) -> RhaiResult<()> {
    in_game(|host| {
        let layer = layer_of(host, layer)?;
        let pick = grid::tile_named(&host.sim.world, Some(layer), &tile)?;
        let cells = CellRect::spanning(cell_of(from)?, cell_of(to)?);
        Ok(grid::fill(&mut host.sim, layer, cells, pick.as_ref())?)
    })
}

fn cells_with(layer: EntityRef, name: Text) -> RhaiResult<Array> {
    in_game(|host| {
        let world = &host.sim.world;
        let tiles = &host
            .entity(EntityRef(grid::painted_layer(world, layer_of(host, layer)?)))?
            .tiles;
        let mut known = std::collections::HashMap::new();
        let mut is_meant = |cell: backlot_document::Cell| {
            let look = || PlacedTile::of(world.assets(), tiles, cell).is_some_and(|tile| tile.is(&name));
            !cell.is_empty() && *known.entry(cell.key()).or_insert_with(look)
        };
        let in_grid = tiles
            .chunks()
            .flat_map(|(origin, chunk)| CellRect::of_chunk(origin).cells().zip(chunk.rows().flatten().copied()));
        let all = in_grid.chain(tiles.stacked(CellRect::ALL).map(|tile| (tile.at, tile.cell)));
        let meant = all.filter(|(_, cell)| is_meant(*cell)).map(|(at, _)| at);
        let mut cells: Vec<IVec2> = meant.take(MOST_LISTED + 1).collect();
        if cells.len() > MOST_LISTED {
            return Err(ScriptError::TooManyCells(MOST_LISTED));
        }
        cells.sort_by_key(|at| (at.y, at.x));
        cells.dedup();
        Ok(cell_list(cells))
    })
}

fn used_cells(layer: EntityRef) -> RhaiResult<Dynamic> {
    in_game(|host| {
        let painted = grid::painted_layer(&host.sim.world, layer_of(host, layer)?);
        let bounds = host.entity(EntityRef(painted))?.tiles.bounds();
        Ok(bounds.map_or(Dynamic::UNIT, |bounds| cell_list([bounds.min, bounds.max]).into()))
    })
}

fn neighbours(layer: EntityRef, cell: Vec3, diagonals: bool) -> RhaiResult<Array> {
    in_game(|host| {
        let grid = grid_of(host, layer)?;
        let cell = cell_of(cell)?;
        Ok(cell_list(
            grid.steps(diagonals).iter().map(|step| grid.beyond(cell, *step)),
        ))
    })
}

fn is_solid(layer: EntityRef, cell: Vec3) -> RhaiResult<bool> {
    in_game(|host| {
        entities::refresh_colliders(&mut host.sim);
        Ok(Walls::new(&host.sim, grid_of(host, layer)?, None)
            .at(cell_of(cell)?)
            .is_some())
    })
}

fn grid_path(layer: EntityRef, from: Vec3, to: Vec3, diagonals: bool) -> RhaiResult<Dynamic> {
    in_game(|host| {
        entities::refresh_colliders(&mut host.sim);
        let walls = Walls::new(&host.sim, grid_of(host, layer)?, None);
        let ends = [cell_of(from)?, cell_of(to)?];
        if walls.at(ends[1]).is_some() {
            return Ok(Dynamic::UNIT);
        }
        let path = grid::find_path(&walls, ends, diagonals, |_| false);
        Ok(if path.arrives {
            cell_list(path.cells).into()
        } else {
            Dynamic::UNIT
        })
    })
}

fn contact(sim: &Sim) -> Option<Contact> {
    sim.pending.event.as_ref()?.contact
}

fn of_contact(read: impl FnOnce(&Sim, Contact) -> Option<Dynamic>) -> RhaiResult<Dynamic> {
    in_game(|host| {
        Ok(contact(&host.sim)
            .and_then(|contact| read(&host.sim, contact))
            .unwrap_or_default())
    })
}

fn contact_tile() -> RhaiResult<String> {
    in_game(|host| {
        let cell = contact(&host.sim).and_then(|contact| contact.cell);
        Ok(cell
            .map(|(layer, cell)| name_in(&host.sim, layer, cell))
            .unwrap_or_default())
    })
}

fn cell(entity: EntityRef) -> RhaiResult<Vec3> {
    in_game(|host| {
        let id = host.id(entity)?;
        Ok(vector(
            Grid::of_mover(&host.sim, id).cell_at(grid::position_of(&host.sim, id)),
        ))
    })
}
