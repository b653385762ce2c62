library strategy;

{$mode objfpc}

uses ringside;

type
  TBoard = class
    Rules: ^TBattleshipRules;
    Chance: UInt64;
  end;

{ A number from 0 up to but not including Bound, which follows from the game's seed. }
function Below(Board: TBoard; Bound: UInt32): Integer;
begin
  {$push}{$overflowchecks off}{$rangechecks off}
  Board.Chance := Board.Chance * 6364136223846793005 + 1442695040888963407;
  {$pop}
  Result := (Board.Chance shr 33) mod Bound;
end;

{ Writes a ship of so many cells at a random place after the first Count cells, and tells whether it fits there. }
function TryShip(Board: TBoard; Cells: PUInt32; Count, ShipCells: Integer): Boolean;
const
  Down: array[0..3] of Integer = (0, 1, 1, 1);
  Right: array[0..3] of Integer = (1, 0, 1, -1);
var Way, Row, Col, Along, Earlier: Integer;
begin
  with Board.Rules^ do begin
    Way := Below(Board, 2 + 2 * Diagonal);
    Row := Below(Board, Rows);
    Col := Below(Board, Cols);
    for Along := 0 to ShipCells - 1 do begin
      if (Row >= Rows) or (Col < 0) or (Col >= Cols) then Exit(False);
      Cells[Count + Along] := Row * Cols + Col;
      for Earlier := 0 to Count - 1 do
        if Cells[Earlier] = Cells[Count + Along] then Exit(False);
      Inc(Row, Down[Way]);
      Inc(Col, Right[Way]);
    end;
  end;
  Result := True;
end;

function BeginGame(Player: Pointer; constref GameInfo: TGame; var State: Pointer): Int32; cdecl;
begin
  State := TBoard.Create;
  TBoard(State).Rules := GameInfo.Rules;
  TBoard(State).Chance := GameInfo.Seed;
  Result := 0;
end;

{ The one turn names the cells of every ship, in the fleet's order. }
function Play(State: Pointer; constref Turn: TTurn): Int32; cdecl;
var Board: TBoard absolute State; Ship: Integer = 0; Failures: Integer = 0;
begin
  Result := 0;
  while Ship < Board.Rules^.ShipCount do
    if TryShip(Board, Turn.Moves, Result, Board.Rules^.Lengths[Ship]) then begin
      Inc(Result, Board.Rules^.Lengths[Ship]);
      Inc(Ship);
    end else begin
      Inc(Failures);
      { The earlier ships may have left no room for this one. }
      if Failures mod 1000 = 0 then begin
        Ship := 0;
        Result := 0;
      end;
    end;
end;

procedure EndGame(State: Pointer; constref Last: TTurn); cdecl;
begin
  TObject(State).Free;
end;

const
  Table: TStrategy = (
    Abi: RingsideAbi; Size: SizeOf(TStrategy); Flags: Interleave;
    ParamCount: 0; ParamSize: SizeOf(TParam); Params: nil;
    Name: 'my_strategy'; Game: 'battleship-hider'; About: 'Puts each ship in any free place';
    Open: nil; BeginGame: @BeginGame; Play: @Play; EndGame: @EndGame; Close: nil);

function GetStrategy(Index: UInt32): PStrategy; cdecl;
begin
  if Index = 0 then Result := @Table else Result := nil;
end;

exports GetStrategy name 'ringside_strategy';

end.
